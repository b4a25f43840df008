<?xml version="1.0"?>
<opencv_storage>
<image_width>$width</image_width>
<image_height>$height</image_height>
<camera_matrix type_id="opencv-matrix"><rows>3</rows><cols>3</cols><dt>d</dt><data>$f 0 $cx 0 $f $cy 0 0 1</data></camera_matrix>
<distortion_coefficients type_id="opencv-matrix"><rows>5</rows><cols>1</cols><dt>d</dt><data>-0.25 0.07 0 0 0</data></distortion_coefficients>
</opencv_storage>

<?xml version="1.0"?>
<opencv_storage>
<cameraMatrix type_id="opencv-matrix"><rows>3</rows><cols>3</cols><dt>d</dt><data>$f 0 $cx 0 $f $cy 0 0 1</data></cameraMatrix>
<distCoeffs type_id="opencv-matrix"><rows>5</rows><cols>1</cols><dt>d</dt><data>-0.25 0.07 0 0 0</data></distCoeffs>
</opencv_storage>

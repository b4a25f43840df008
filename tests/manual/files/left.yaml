image_width: $width
image_height: $height
camera_matrix: {rows: 3, cols: 3, data: [$f, 0, $cx, 0, $f, $cy, 0, 0, 1]}
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [-0.25, 0.07, 0, 0, 0]}
rectification_matrix: {rows: 3, cols: 3, data: [0.9998, 0, 0.02, 0, 1, 0, -0.02, 0, 0.9998]}
projection_matrix: {rows: 3, cols: 4, data: [$f, 0, $cx, 0, 0, $f, $cy, 0, 0, 0, 1, 0]}

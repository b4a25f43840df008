T_BS: {rows: 4, cols: 4, data: [1, 0, 0, 0.1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}
resolution: [$width, $height]
camera_model: pinhole
intrinsics: [$f, $f, $cx, $cy]
distortion_model: radial-tangential
distortion_coefficients: [-0.25, 0.07, 0, 0]

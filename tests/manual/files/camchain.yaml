cam0:
  camera_model: pinhole
  intrinsics: [$f, $f, $cx, $cy]
  distortion_model: radtan
  distortion_coeffs: [-0.25, 0.07, 0, 0]
  resolution: [$width, $height]
cam1:
  camera_model: pinhole
  intrinsics: [$f, $f, $cx, $cy]
  distortion_model: radtan
  distortion_coeffs: [-0.25, 0.07, 0, 0]
  resolution: [$width, $height]
  T_cn_cnm1: [[1, 0, 0, -0.12], [0, 1, 0, 0.004], [0, 0, 1, 0], [0, 0, 0, 1]]

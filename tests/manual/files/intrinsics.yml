%YAML:1.0
---
M1: !!opencv-matrix
  rows: 3
  cols: 3
  dt: d
  data: [$f, 0, $cx, 0, $f, $cy, 0, 0, 1]
D1: !!opencv-matrix
  rows: 1
  cols: 5
  dt: d
  data: [-0.25, 0.07, 0, 0, 0]
M2: !!opencv-matrix
  rows: 3
  cols: 3
  dt: d
  data: [$f, 0, $cx, 0, $f, $cy, 0, 0, 1]
D2: !!opencv-matrix
  rows: 1
  cols: 5
  dt: d
  data: [-0.25, 0.07, 0, 0, 0]

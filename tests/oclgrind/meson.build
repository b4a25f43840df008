# For tests/long/oclgrind.
shared_module('oclgrind-layer', 'adapter.cpp', '../layers/layer.cpp', kwargs: layer_settings)

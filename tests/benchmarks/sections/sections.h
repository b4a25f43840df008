// Each section measures one thing and prints its table. main.cpp lists them.
#pragma once

#include "tests/benchmarks/bench.h"

namespace gstcl::section {

void ceilings(Bench& bench);
void resident(Bench& bench);
void kernels(Bench& bench);
void quality(Bench& bench);
void host_to_host(Bench& bench);
void gst_launch(Bench& bench);
void live(Bench& bench);
void host_time(Bench& bench);
void start(Bench& bench);
void first_call(Bench& bench);
void lens_map(Bench& bench);
void sweep(Bench& bench);
void vision_chains(Bench& bench);
void embedding(Bench& bench);
void worker(Bench& bench);
void tracer(Bench& bench);
void memory(Bench& bench);

}  // namespace gstcl::section

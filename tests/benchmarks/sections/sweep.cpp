// Every element over its formats, settings and frame sizes, with frames on the device, beside the fastest peer.
#include <future>
#include <iostream>

#include "examples/support/picture.h"
#include "tests/benchmarks/sections/sections.h"
#include "tests/benchmarks/support/faults.h"
#include "tests/benchmarks/support/process.h"
#include "tests/benchmarks/sweep/chart.h"
#include "tests/benchmarks/sweep/measure.h"
#include "tests/benchmarks/sweep/report.h"

namespace gstcl::sweep {
namespace {

constexpr size_t kMostCellsListed = 60;

void compile_in_processes(const Options& options) {
  std::vector<std::future<std::string>> processes(options.compilers);
  for (int i = 0; i < options.compilers; ++i) {
    const std::vector<std::string> words = {own_program(),
                                            "sweep",
                                            "--no-peers",
                                            "--only=" + options.only,
                                            "--sizes=" + options.shapes,
                                            join("--compilers=", options.compilers),
                                            join("--compiler-index=", i)};
    processes[i] = std::async(std::launch::async, [words] { return run_program(words); });
  }
  for (std::future<std::string>& process : processes) process.get();
}

// Only cldft's programs depend on the size.
void compile_own_share(Bench& bench, const std::vector<Case>& cases, const std::vector<Shape>& shapes) {
  int job = 0;
  for (const Shape& shape : shapes) {
    Inputs inputs(shape, bench.photographs().front(), bench.photographs().front());
    for (const Case& subject : cases) {
      const bool is_needed = shape == shapes.front() || (subject.element() == "cldft" && shape.rows == Rows::kUsual);
      if (is_needed && job++ % bench.options.compilers == bench.options.compiler_index) Element(subject, inputs).run(1);
    }
  }
}

void write_results(const std::string& path, const std::string& title, const std::vector<Cell>& cells) {
  std::string csv = join(kCsvHeader, '\n');
  for (const Cell& cell : cells) csv += csv_line(cell) + '\n';
  write_file(path + ".csv", csv);
  write_file(path + ".svg", draw_chart(title, cells));
}

void measure_all(Bench& bench, const std::vector<Case>& cases, const std::vector<Shape>& shapes) {
  const std::string& path = bench.options.output;
  const std::string title =
      join(bench.device_name, bench.on_cpu ? " beside OpenCV and videoconvertscale" : " beside NPP and cuFFT",
           bench.options.one_thread ? ", one thread's CPU time" : "");
  Meter meter(bench);
  const cv::Mat page = piece_of_page();
  std::vector<Cell> cells;
  bool complete = true;
  // A shared machine changes its pace from minute to minute, so a cell's rounds lie far apart.
  for (int round = 0; round < bench.options.rounds; ++round) {
    size_t index = 0;
    for (const Shape& shape : shapes) {
      const Clock::time_point start = Clock::now();
      Inputs inputs(shape, bench.photographs().front(), page);
      for (const Case& subject : cases) {
        Cell cell{.name = subject.name(), .shape = shape, .error = "FAILED"};
        complete &= succeeds([&] { cell = meter.measure(subject, inputs); }, join(cell.name, ", ", shape.name(), ": "));
        if (round == 0) cells.push_back(cell);
        cells[index++].merge(cell);
      }
      write_results(path, title, cells);
      std::cout << shape.name() << " took " << fixed(milliseconds(Clock::now() - start) / 1e3, 1) << " s" << std::endl;
    }
  }
  if (cells.size() <= kMostCellsListed) print_cells(title, cells);
  print_summary(cells);
  std::erase_if(cells, [](const Cell& cell) { return !cell.error.starts_with("WRONG"); });
  if (!cells.empty()) print_cells("Outputs that differ from the peer's", cells);
  std::cout << "\nEvery cell is in " << path << ".csv and " << path << ".svg" << std::endl;
  if (!complete) throw std::runtime_error("A cell failed");
}

}  // namespace
}  // namespace gstcl::sweep

namespace gstcl {

void section::sweep(Bench& bench) {
  using namespace gstcl::sweep;
  const std::vector<Shape> shapes = parse_shapes(bench.options.shapes);
  std::vector<Case> cases = all_cases();
  std::erase_if(cases, [&](const Case& subject) { return !bench.options.selects(subject.name()); });
  if (cases.empty()) throw std::runtime_error(join("No case's name matches ", bench.options.only));
  if (bench.options.compiler_index >= 0) return compile_own_share(bench, cases, shapes);
  compile_in_processes(bench.options);
  measure_all(bench, cases, shapes);
}

}  // namespace gstcl

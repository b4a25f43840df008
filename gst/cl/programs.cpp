#include "gst/cl/programs.h"

#include <unistd.h>

#include <algorithm>
#include <bit>

#include "gst/base/log.h"
#include "gst/cl/nvidia_assembler.h"

namespace gstcl {
namespace {

constexpr int kSmallestGroup = 16;
// There is no end to users' kernels and to sizes of transform. Those in use have their own references.
constexpr size_t kForeignProgramsKept = 64;
// More work items than any launch has across or down.
constexpr size_t kWidestLaunch = 36 << 10;

// A compiler that runs while its globals are destroyed crashes, so exit() waits for those who hold this.
// Handlers run newest first, and a driver adds its own as it goes, so each use adds one.
std::shared_lock<std::shared_mutex> hold_up_exit() {
  static auto* const exiting = new std::shared_mutex;
  static const pid_t owner = getpid();
  std::atexit([] {
    if (getpid() == owner) std::unique_lock(*exiting).unlock();
  });
  return std::shared_lock(*exiting);
}

bool is_settled(const ProgramBuild& build) {
  return build.program.wait_for(std::chrono::seconds(0)) != std::future_status::timeout &&
         build.saved.wait_for(std::chrono::seconds(0)) != std::future_status::timeout;
}

bool has_failed(const ProgramBuild& build) {
  if (build.program.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
  try {
    build.program.get();
    return false;
  } catch (const std::exception&) {
    return true;
  }
}

const std::string& name_of(const ProgramSource& source) {
  return source.foreign_name.empty() ? source.first_kernels.front() : source.foreign_name;
}

}  // namespace

cl::Kernel Program::create_kernel(const std::string& name) const {
  cl::Kernel kernel(handle, name.c_str());
  const std::lock_guard lock(mutex_);
  if (ready_kernels_.contains(name)) return kernel;
  // Some drivers make the machine code only at the first launch. That launch is the widest because PoCL 3 loads the
  // code anew for each wider one, and aborts if two such loads are in use at once.
  const cl::CommandQueue queue(handle.getInfo<CL_PROGRAM_CONTEXT>(), device_);
  set_idle_arguments_(kernel);
  cl::Event done;
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, {kWidestLaunch, 1}, cl::NDRange(group_size, 1), nullptr, &done);
  done.wait();
  ready_kernels_.insert(name);
  return kernel;
}

Programs::Programs(cl::Context context, DeviceInfo device) : context_(std::move(context)), device_(std::move(device)) {}

ProgramBuild Programs::request(const ProgramSource& source) {
  const std::lock_guard lock(mutex_);
  const std::string key = join(source.group_size, source.text);
  if (!source.foreign_name.empty() && !builds_.contains(key)) {
    foreign_keys_.push_back(key);
    while (foreign_keys_.size() > kForeignProgramsKept && is_settled(builds_.at(foreign_keys_.front()))) {
      builds_.erase(foreign_keys_.front());
      foreign_keys_.pop_front();
    }
  }
  ProgramBuild& known = builds_[key];
  if (known.program.valid() && !has_failed(known)) return known;
  known.program = std::async(std::launch::async, [this, source] { return build(source); });
  // PoCL compiles again to hand over a binary, and launches nothing for the seconds that this takes.
  known.saved =
      std::async(device_.is_cpu ? std::launch::deferred : std::launch::async, [this, source, program = known.program] {
        try {
          if (program.get()->build_time->is_from_source) save(source, *program.get());
        } catch (const std::exception& fault) {
          GST_WARNING("program not cached: %s", fault.what());
        }
      });
  return known;
}

ProgramRef Programs::build(const ProgramSource& source) const {
  const std::shared_lock building(building_);
  const GstClockTime begin = gst_util_get_timestamp();
  // A kernel's own limit on the group size is known only once it is built, and only a program that fits is saved.
  const int largest = std::min(source.group_size, static_cast<int>(std::bit_floor<unsigned>(device_.max_group_size)));
  std::shared_ptr<Program> program;
  for (int group_size = largest; !program && group_size >= std::min(largest, kSmallestGroup); group_size /= 2)
    program = load(source, group_size);
  const bool is_from_source = !program;
  if (is_from_source) {
    int group_size = largest;
    cl::Program handle = compile(source, group_size);
    while (group_size > kSmallestGroup && !fits(handle, group_size)) handle = compile(source, group_size /= 2);
    const auto compiling = hold_up_exit();
    program = made_ready(handle, source, group_size);
  }
  program->build_time = std::make_shared<const BuildTime>(BuildTime{begin, gst_util_get_timestamp(), is_from_source});
  return program;
}

std::shared_ptr<Program> Programs::made_ready(const cl::Program& handle, const ProgramSource& source,
                                              int group_size) const {
  auto program = std::make_shared<Program>(handle, device_.handle, group_size, source.set_idle_arguments);
  for (const std::string& name : source.first_kernels) program->create_kernel(name);
  return program;
}

void Programs::save(const ProgramSource& source, const Program& program) const {
  if (!disk_.prepare_to_store()) return;
  // A stream is waiting for the other builds, and a driver compiles one thing at a time.
  std::unique_lock(building_).unlock();
  const auto saving = hold_up_exit();
  // An application's context may have other devices too.
  const std::vector<cl::Device> devices = program.handle.getInfo<CL_PROGRAM_DEVICES>();
  const auto own = std::find(devices.begin(), devices.end(), device_.handle);
  const DiskCache::Binary binary = program.handle.getInfo<CL_PROGRAM_BINARIES>().at(own - devices.begin());
  // A user's kernel may need more of the driver's help than ours are known to. A driver that has refused machine code
  // would refuse it at every start.
  const bool may_assemble = source.foreign_name.empty() && !has_refused_binary_;
  const DiskCache::Binary assembled = may_assemble ? assemble_for_nvidia(device_.handle, binary) : DiskCache::Binary();
  disk_.store(cache_key(source, program.group_size), assembled.empty() ? binary : assembled);
}

std::string Programs::build_options(const ProgramSource& source, int group_size) const {
  // PoCL 3 aborts if it hands over the binary of a running kernel that declares its group size.
  if (!source.foreign_name.empty()) return device_.is_cpu ? "-w -Dreqd_work_group_size=work_group_size_hint" : "-w";
  return join("-cl-std=CL1.1 -w -DGROUP=", group_size, " -DDECLARES_GROUP=", !device_.is_cpu);
}

std::string Programs::cache_key(const ProgramSource& source, int group_size) const {
  const cl::Platform platform(device_.handle.getInfo<CL_DEVICE_PLATFORM>());
  return join(device_.platform, '\n', platform.getInfo<CL_PLATFORM_VERSION>(), '\n', device_.name, '\n',
              device_.handle.getInfo<CL_DEVICE_VERSION>(), '\n', device_.handle.getInfo<CL_DRIVER_VERSION>(), '\n',
              build_options(source, group_size), '\n', group_size, '\n', source.text);
}

std::shared_ptr<Program> Programs::load(const ProgramSource& source, int group_size) const {
  const DiskCache::Binary binary = disk_.load(cache_key(source, group_size));
  if (binary.empty()) return {};
  try {
    cl::Program program(context_, {device_.handle}, {binary});
    program.build({device_.handle}, build_options(source, group_size).c_str());
    std::shared_ptr<Program> ready = made_ready(program, source, group_size);
    GST_INFO("loaded %s from the cache", name_of(source).c_str());
    return ready;
  } catch (const cl::Error& error) {
    has_refused_binary_ = true;
    GST_WARNING("the driver refused a cached program: %s", describe(error).what());
    return {};
  }
}

cl::Program Programs::compile(const ProgramSource& source, int group_size) const {
  const auto compiling = hold_up_exit();
  cl::Program program(context_, source.text);
  try {
    program.build({device_.handle}, build_options(source, group_size).c_str());
  } catch (const cl::BuildError& error) {
    throw BuildFailure(join("The kernel \"", name_of(source), "\" does not build on ", device_.name,
                            ": clBuildProgram returned ", error.err()),
                       program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_.handle));
  }
  GST_INFO("compiled %s", name_of(source).c_str());
  return program;
}

bool Programs::fits(cl::Program& program, int group_size) const {
  std::vector<cl::Kernel> kernels;
  program.createKernels(&kernels);
  return std::all_of(kernels.begin(), kernels.end(), [&](const cl::Kernel& kernel) {
    return kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_.handle) >= static_cast<size_t>(group_size) &&
           kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device_.handle) <=
               device_.handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  });
}

ProgramRef ForeignPrograms::build(Programs& programs, const ProgramSource& source) {
  const ProgramBuild build = programs.request(source);
  ProgramRef program = build.program.get();
  builds_.push_back(build);
  BuildTime total = *program->build_time;
  if (build_time_) {
    total.begin -= std::min(total.begin, build_time_->end - build_time_->begin);
    total.is_from_source |= build_time_->is_from_source;
  }
  build_time_ = std::make_shared<const BuildTime>(total);
  return program;
}

void ForeignPrograms::save() const {
  for (const ProgramBuild& build : builds_) build.saved.wait();
}

}  // namespace gstcl

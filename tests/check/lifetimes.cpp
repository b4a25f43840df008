// Pipelines, contexts and frames that come and go beside each other.
#include <map>

#include "tests/check/support/application.h"
#include "tests/check/support/child.h"
#include "tests/check/support/every_element.h"
#include "tests/check/support/playing.h"

namespace gstcl::test {
namespace {

TEST(many_pipelines_start_and_stop_at_once) {
  constexpr int kPipelines = 8;
  const Outcomes outcomes = {through(camera_chain())};
  for (int round = 0; round < 4; ++round) {
    race({kPipelines, [&](Dice& dice) {
            Playing playing(join(camera_chain(dice.one_in(2) ? kQueue : " ! "), " ! ", kSink, "sink"));
            Witness witness(playing.element("sink"), outcomes);
            playing.start();
            witness.wait_for_frames(dice.between(1, 20));
            CHECK(playing.set_state(GST_STATE_NULL));
            playing.messages().check_clean();
            witness.check(1);
          }});
  }
}

// On the same device: with queues of its own, or in another OpenCL context too.
OwnedContext another_context(bool is_apart) {
  OwnedContext usual = owning(gst_cl_context_new(nullptr, nullptr));
  CHECK(usual);
  if (!is_apart) return usual;
  const cl::Context own(cl::Device(gst_cl_context_get_device(usual.get()), true));
  return owning(gst_cl_context_new_wrapped(own(), nullptr, nullptr));
}

TEST(one_pipeline_spans_several_contexts) {
  const Outcomes outcomes = {through(camera_chain())};
  const OwnedContext contexts[] = {another_context(false), another_context(true), [] {
                                     const ScopedEnv memory("GST_CL_MEMORY", "discrete");
                                     return another_context(false);
                                   }()};
  Dice dice(1);
  for (int round = 0; round < 16; ++round) {
    Playing playing(join(camera_chain(dice.one_in(2) ? kQueue : " ! "), " ! ", kSink, "sink"));
    std::map<std::string, GstCLContext*> given;
    for (const char* name : {"demosaic", "tone", "remap", "blur"})
      gst_cl_context_give_to(given[name] = dice.pick(contexts).get(), playing.element(name));
    Witness witness(playing.element("sink"), outcomes);
    playing.start();
    witness.wait_for_frames(20);
    for (const auto& [name, context] : given) {
      const OwnedContext used = owning(gst_cl_context_of_element(playing.element(name)));
      CHECK(gst_cl_context_get_handle(used.get()) == gst_cl_context_get_handle(context), name);
    }
    playing.finish();
    witness.check(1);
  }
}

TEST(elements_after_a_tee_write_in_place) {
  const std::string trunk = join(kDemosaicToRgbx, " ! ", kTone);
  const std::string branches[] = {"gamma gamma=2", "cldownload ! gamma gamma=0.5", "gamma gamma=3 ! " + kBlur, kBlur,
                                  "identity"};
  std::string line = trunk + " ! tee name=tee";
  std::vector<Outcomes> outcomes;
  for (const std::string& branch : branches) {
    line += join(" tee.", kQueue, branch, " ! ", kSink, "sink", outcomes.size());
    outcomes.push_back({through(join(trunk, " ! ", branch))});
  }
  Playing playing(line);
  std::deque<Witness> witnesses;
  for (const Outcomes& outcome : outcomes)
    witnesses.emplace_back(playing.element(join("sink", witnesses.size())), outcome);
  playing.start();
  witnesses.front().wait_for_frames(200);
  playing.finish();
  for (Witness& witness : witnesses) witness.check(1);
}

TEST(frames_of_a_pipeline_that_is_gone_are_used_by_several_threads) {
  const std::string start = join(kDemosaicToRgbx, " ! ", kTone, " ! ", kRemap);
  const std::vector<Picture> remapped = through(start), blurred = filter_each(kBlur, remapped);

  for (int round = 0; round < 4; ++round) {
    // Their work has not run yet, since the blur took it over.
    Buffers kept;
    {
      Pipeline pipeline(join("appsrc name=source ! ", start, " ! ", kBlur, " name=blur ! fakesink"));
      Buffers& before_blur = pipeline.collect("blur");
      feed(pipeline, loop_of_frames());
      pipeline.run().check_clean();
      kept = std::move(before_blur);
    }
    CHECK_EQ(kept.size(), remapped.size());
    const auto with_each = [&](const std::function<void(Owned<GstBuffer>, size_t)>& use) {
      return [&kept, use](Dice&) {
        for (size_t i = 0; i < kept.size(); ++i) use(Owned<GstBuffer>(gst_buffer_ref(kept[i].get())), i);
      };
    };
    const auto read = with_each(
        [&](Owned<GstBuffer> buffer, size_t i) { check_same(unpack(buffer.get(), remapped[i].caps()), remapped[i]); });
    race({read, read, with_each([&](Owned<GstBuffer> buffer, size_t) {
            buffer.reset(gst_buffer_make_writable(buffer.release()));
            CHECK_EQ(gst_buffer_memset(buffer.get(), 0, 0, 100), 100);
          }),
          with_each([&](Owned<GstBuffer> buffer, size_t i) {
            Harness later(kBlur);
            check_same(filter(later, remapped[i].caps(), std::move(buffer)), blurred[i]);
          })});
    check_frames(kept, remapped);
  }
}

TEST(the_leak_tracer_finds_nothing_after_every_element) {
  TempDir dir;
  const ChildReport report = run_in_child(join(dump_source(dir, footage(5)), " ! ", every_element(), " ! fakesink"),
                                          {{"GST_CL_CACHE_MAX_BYTES", "0"},
                                           {"GST_TRACERS", "leaks"},
                                           {"GST_DEBUG", "GST_TRACER:7"},
                                           {"GST_DEBUG_NO_COLOR", "1"}});
  report.messages.check_clean();
  // The tracer announces the kind of record, and then writes one for each object.
  check_mentions(report.printed_errors, {"object-alive.class"});
  const size_t leak = report.printed_errors.find(":: object-alive,");
  CHECK(leak == std::string::npos, report.printed_errors.substr(leak));
}

}  // namespace
}  // namespace gstcl::test

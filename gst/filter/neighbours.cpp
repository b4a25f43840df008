#include "gst/filter/neighbours.h"

#include "gst/base/boxed.h"
#include "gst/base/pipeline.h"

namespace gstcl {
namespace {

constexpr const char* kUpstreamQuery = "gst.cl.upstream";

GType consumer_api() {
  static const gchar* tags[] = {GST_META_TAG_MEMORY_STR, nullptr};
  static const GType api = gst_meta_api_type_register("GstCLConsumerMetaAPI", tags);
  return api;
}

const Boxed<Consumer>& boxed_consumer() {
  static const Boxed<Consumer> boxed("GstCLConsumer");
  return boxed;
}

std::string own_device(gpointer filter) {
  gchar* device = nullptr;
  g_object_get(filter, "device", &device, nullptr);
  return device ? Owned<gchar>(device).get() : "";
}

std::string own_or_upstream_device(GstElement* element) {
  const std::string own = own_device(element);
  return own.empty() ? ask_upstream_filter(element).value_or("") : own;
}

}  // namespace

void announce_consumer(GstQuery* allocation, const std::shared_ptr<const Consumer>& consumer) {
  const Owned<GstStructure> parameters(gst_structure_new_empty("gst.cl.consumer"));
  boxed_consumer().set(parameters.get(), "consumer", consumer);
  gst_query_add_allocation_meta(allocation, consumer_api(), parameters.get());
}

std::shared_ptr<const Consumer> find_consumer(GstQuery* allocation) {
  guint index = 0;
  if (!gst_query_find_allocation_meta(allocation, consumer_api(), &index)) return nullptr;
  const GstStructure* parameters = nullptr;
  gst_query_parse_nth_allocation_meta(allocation, index, &parameters);
  std::shared_ptr<const Consumer> consumer = boxed_consumer().get(parameters, "consumer");
  // The base class keeps the query, and passes its metas upstream.
  gst_query_remove_nth_allocation_meta(allocation, index);
  return consumer;
}

void prepare_programs(const Consumer& first, bool fuses) {
  FrameWork work;
  Runner* runner = nullptr;
  const auto prepare = [&] {
    for (const Work& plane : work) runner->prepare(plane);
  };
  for (const Consumer* filter = &first; filter; filter = filter->next.get()) {
    for (const Step& step : filter->plan) {
      if (!fuses || &step != &filter->plan.front() || !can_join(work, step)) {
        prepare();
        work = work_on({}, 0, step);
      }
      runner = filter->runner.get();
      for (size_t i = 0; i < work.size(); ++i) {
        for (const StageRef& stage : step.parts[i].stages) {
          if (stage->survey) runner->prepare(work[i].with(stage->survey));
          work[i].add(stage);
        }
      }
    }
  }
  prepare();
}

std::optional<std::string> ask_upstream_filter(GstElement* element) {
  const Owned<GstPad> pad(gst_element_get_static_pad(element, "sink"));
  const Owned<GstQuery> query(gst_query_new_custom(GST_QUERY_CUSTOM, gst_structure_new_empty(kUpstreamQuery)));
  if (!gst_pad_peer_query(pad.get(), query.get())) return std::nullopt;
  const char* device = gst_structure_get_string(gst_query_get_structure(query.get()), "device");
  return device ? std::optional<std::string>(device) : std::nullopt;
}

bool answer_downstream_filter(GstElement* element, GstQuery* query) {
  const GstStructure* fields = GST_QUERY_TYPE(query) == GST_QUERY_CUSTOM ? gst_query_get_structure(query) : nullptr;
  if (!fields || !gst_structure_has_name(fields, kUpstreamQuery)) return false;
  gst_structure_set(gst_query_writable_structure(query), "device", G_TYPE_STRING,
                    own_or_upstream_device(element).c_str(), nullptr);
  return true;
}

std::string wanted_device(GstElement* element, GType filter_type) {
  std::string device = own_or_upstream_device(element);
  const Owned<GstObject> top = pipeline_of(element);
  if (!device.empty() || !GST_IS_BIN(top.get())) return device;

  // A bin lists its newest element first, so the last name seen is the first in a launch line.
  const std::unique_ptr<GstIterator, decltype(&gst_iterator_free)> elements(gst_bin_iterate_recurse(GST_BIN(top.get())),
                                                                            gst_iterator_free);
  GValue item = G_VALUE_INIT;
  for (GstIteratorResult result; (result = gst_iterator_next(elements.get(), &item)) != GST_ITERATOR_DONE;) {
    if (result == GST_ITERATOR_ERROR) break;
    if (result == GST_ITERATOR_RESYNC) {
      gst_iterator_resync(elements.get());
      continue;
    }
    gpointer other = g_value_get_object(&item);
    const std::string named = G_TYPE_CHECK_INSTANCE_TYPE(other, filter_type) ? own_device(other) : "";
    if (!named.empty()) device = named;
    g_value_unset(&item);
  }
  return device;
}

}  // namespace gstcl

// Data on the move: vector loads and stores, narrow stores, and asynchronous copies.
#include <algorithm>
#include <array>

#include "kernels/language.hpp"
#include "language.hpp"

namespace clprobe::probes::language {
namespace {

// In the order of the kernel's `space`. Nothing can be stored to the last.
constexpr std::array spaces{"global", "local", "private", "constant"};
constexpr cl_uint elements = 36;
constexpr cl_uint vector_offset = 1;
constexpr cl_uint copy_items = 32;

template <class T>
std::vector<T> distinct_values() {
  if constexpr (std::integral<T>) {
    return scattered<T>(elements);
  } else {
    return ramp<T>(elements, 1.25);
  }
}

void for_each_access(Fixture& test, const std::string& function, std::size_t space_count,
                     const std::function<void(cl_uint space, cl_uint width)>& body) {
  for (cl_uint space = 0; space < space_count; ++space) {
    for (const cl_uint width : {2, 3, 4, 8, 16}) {
      test.in_case(text::format("{}{} in {} memory", function, width, spaces.at(space)),
                   [&] { body(space, width); });
    }
  }
}

template <class T>
std::vector<Argument> access_arguments(const Buffer<T>& in, const Buffer<T>& out, cl_uint space,
                                       cl_uint width) {
  return {in, out, Local{elements * sizeof(T)}, elements, vector_offset, space, width};
}

template <class T>
void load_vectors(Fixture& test) {
  const auto kernel = test.kernel();
  const auto values = distinct_values<T>();
  const auto in = test.buffer(values);
  for_each_access(test, "vload", spaces.size(), [&](cl_uint space, cl_uint width) {
    const auto out = test.output<T>(16);
    auto arguments = access_arguments(in, out, space, width);
    arguments.emplace_back(in);
    test.run(kernel, {.global = 1, .local = 1}, arguments);
    const auto first = values.begin() + 1 + vector_offset * width;
    test.expect_equal(test.read(out).slice(0, width), std::vector<T>(first, first + width), "lane");
  });
}

template <class T>
void store_vectors(Fixture& test) {
  const auto kernel = test.kernel();
  const auto values = distinct_values<T>();
  const auto in = test.buffer(values);
  for_each_access(test, "vstore", spaces.size() - 1, [&](cl_uint space, cl_uint width) {
    auto expected = ramp<T>(elements, 50);
    const auto out = test.buffer(expected);
    test.run(kernel, {.global = 1, .local = 1}, access_arguments(in, out, space, width));
    std::copy_n(values.begin(), width, expected.begin() + 1 + vector_offset * width);
    test.expect_equal(test.read(out), expected, "element");
  });
}

struct VectorType {
  std::string name;
  void (*load)(Fixture&);
  void (*store)(Fixture&);
  std::vector<Need> needs;
  bool deep;
};

template <class T>
VectorType vector_type(const char* name, bool deep, std::vector<Need> claimed = {}) {
  claimed.push_back(needs::opencl_c(1, 1));
  return {name, load_vectors<T>, store_vectors<T>, std::move(claimed), deep};
}

// The deep types differ from a default one only in sign.
std::vector<VectorType> vector_types() {
  return {vector_type<cl_int>("int", false),
          vector_type<cl_uchar>("uchar", false),
          vector_type<cl_short>("short", false),
          vector_type<cl_float>("float", false),
          vector_type<cl_long>("long", false, {needs::int64()}),
          vector_type<cl_double>("double", false, {needs::fp64()}),
          vector_type<cl_char>("char", true),
          vector_type<cl_ushort>("ushort", true),
          vector_type<cl_uint>("uint", true),
          vector_type<cl_ulong>("ulong", true, {needs::int64()})};
}

// Kernels for each type, since one kernel with them all takes some drivers too long to compile.
Source transfer_source() {
  std::vector<Source> pieces{kernels::language::groups, kernels::language::transfers};
  for (const auto& type : vector_types()) {
    pieces.push_back(Source(kernels::language::transfers_of_type).replacing({{"TYPE", type.name}}));
  }
  return Source::joined("language/transfers", std::move(pieces));
}

void add_vector_transfers(Catalog& catalog, const Source& source) {
  const auto add = [&](const std::string& function, const VectorType& type, const char* what,
                       void (*body)(Fixture&)) {
    const auto family = "language." + function;
    catalog.add(
        {.id = family + "." + type.name,
         .summary = text::format("{}n {} of {}, in every width and address space", function, what,
                                 type.name),
         .spec = spec::c("vector-data-load-and-store-functions"),
         .advice = "Move the elements one by one.",
         .needs = type.needs,
         .after = type.name == "int" ? text::Strings{} : text::Strings{family + ".int"},
         .kernel = {source, text::format("try_{}_{}", function, type.name), {function, type.name}},
         .trigger = function + "?( " + function + "16(",
         .deep = type.deep},
        body);
  };
  for (const auto& type : vector_types()) {
    add("vload", type, "reads unaligned vectors", type.load);
    add("vstore", type, "writes just its own elements", type.store);
  }
}

void store_narrow(Fixture& test) {
  const auto kernel = test.kernel();
  const auto values = scattered<cl_uint>(copy_items);
  const auto bytes = test.buffer(ramp<cl_uchar>(copy_items));
  const auto shorts = test.buffer(ramp<cl_ushort>(copy_items));
  test.run(kernel, {.global = copy_items, .local = group_size(test, kernel)},
           {test.buffer(values), bytes, shorts});
  const auto stored = [&](std::size_t i) { return i % 5 == 4 ? i : values[i]; };
  test.expect_equal(test.read(bytes), tabulate<cl_uchar>(copy_items, stored), "byte");
  test.expect_equal(test.read(shorts), tabulate<cl_ushort>(copy_items, stored), "short");
}

// Bytes that make an ordinary number of any type, and repeat at no power of two.
std::vector<cl_uchar> harmless_bytes(std::size_t count, std::size_t first) {
  return tabulate<cl_uchar>(count, [&](std::size_t i) { return first + i % 59; });
}

void copy_asynchronously(Fixture& test, bool to_local, cl_uint stride) {
  constexpr cl_uint count = 21;  // more than a group has work-items, and no multiple of them
  const auto kernel = test.kernel();
  const auto group = group_size(test, kernel);
  const std::array<std::pair<const char*, cl_uint>, 6> types{
      {{"uchar", 1}, {"short", 2}, {"float", 4}, {"short3", 8}, {"int4", 16}, {"uint16", 64}}};
  for (const auto& type : types) {
    test.in_case(type.first, [&] {
      const auto size = type.second;
      const auto packed = count * size;
      const auto source = harmless_bytes(to_local ? packed * stride : packed, 1);
      auto expected = harmless_bytes(to_local ? packed : packed * stride, 64);
      const auto out = test.buffer(expected);
      test.run(kernel, {.global = group, .local = group},
               {test.buffer(source), out, Local{count * stride * sizeof(cl_uint16)}, size, count,
                stride});
      for (std::size_t i = 0; i < packed; ++i) {
        const auto spread = i / size * size * stride + i % size;
        expected[to_local ? i : spread] = source[to_local ? spread : i];
      }
      auto allowed = tabulate<AnyOf<cl_uchar>>(expected.size(), [&](std::size_t i) {
        return AnyOf<cl_uchar>{{expected[i], expected[i]}};
      });
      // The fourth lane of a short3 is padding, which has no defined value.
      for (std::size_t i = 0; size == sizeof(cl_short3) && i < allowed.size(); ++i) {
        if (i % size >= 3 * sizeof(cl_short)) allowed[i] = {{0, CL_UCHAR_MAX}};
      }
      test.expect_within(test.read(out), allowed, "byte");
    });
  }
}

void share_copy_events(Fixture& test) {
  const auto kernel = test.kernel();
  const auto out = test.output<cl_uint>(copy_items);
  test.run(kernel, {.global = copy_items, .local = group_size(test, kernel)},
           {test.buffer(ramp<cl_uint>(3 * copy_items)), out});
  test.expect_equal(test.read(out), ramp<cl_uint>(copy_items, 210 * copy_items, 111),
                    "the sum of three rows");
}

void add_async_copies(Catalog& catalog, const Source& source) {
  const auto add = [&](const std::string& name, const char* summary, const char* kernel,
                       const text::Strings& after, const std::function<void(Fixture&)>& body) {
    catalog.add({.id = "language.async-copy." + name,
                 .summary = summary,
                 .spec = spec::c("async-copies"),
                 .advice = "Copy with a loop, and follow it with a barrier.",
                 .needs = {needs::opencl_c(1, 1)},
                 .after = after,
                 .kernel = {source, kernel},
                 .trigger = "async_work_group_strided_copy( > async_work_group_copy("},
                body);
  };
  add("to-local", "async_work_group_copy fills local memory", "gather", {},
      [](Fixture& test) { copy_asynchronously(test, true, 1); });
  add("to-global", "async_work_group_copy empties local memory", "scatter", {},
      [](Fixture& test) { copy_asynchronously(test, false, 1); });
  add("gather", "a strided copy gathers from global memory", "gather",
      {"language.async-copy.to-local"}, [](Fixture& test) { copy_asynchronously(test, true, 3); });
  add("scatter", "a strided copy scatters to global memory, and spares the gaps", "scatter",
      {"language.async-copy.to-global"},
      [](Fixture& test) { copy_asynchronously(test, false, 3); });
  add("events", "copies can share an event, and one wait can take several", "add_rows",
      {"language.async-copy.to-local"}, share_copy_events);
}

}  // namespace

void add_transfers(Catalog& catalog) {
  const auto source = transfer_source();
  add_vector_transfers(catalog, source);
  for (const std::string space : {"global", "local"}) {
    catalog.add(
        {.id = "language.narrow-store." + space,
         .summary = "work-items can store neighbouring bytes and shorts in " + space + " memory",
         .spec = spec::c("cl_khr_byte_addressable_store"),
         .advice = "Have one work-item assemble and store each whole word.",
         .needs = {needs::opencl_c(1, 1)},
         .kernel = {source, "narrow_" + space}},
        store_narrow);
  }
  add_async_copies(catalog, source);
}

}  // namespace clprobe::probes::language

// Structs and unions, passed by value. The host lays them out by the rules of OpenCL C.
#include <cstring>
#include <numeric>

#include "args.hpp"

namespace clprobe::probes::args {
namespace {

constexpr const char* struct_advice = "Pass the struct in a buffer, or its members one by one.";
constexpr std::size_t padded_size = 16;
constexpr std::size_t array_items = 40;

// Each kernel stores members of its arguments in turn. This is one of them, and where that lies
// when all its arguments are put end to end.
struct Field {
  const char* name;
  std::size_t offset;
  std::size_t size;
};

struct Layout {
  const char* what;
  std::vector<std::size_t> sizes;  // of the arguments
  std::vector<Field> fields;
};

// Distinct for 113 bytes. Read as any type they are negative, and as a float they are normal.
std::vector<cl_uchar> telling_bytes(std::size_t count) {
  return tabulate<cl_uchar>(count, [](std::size_t i) { return 0x84 + i % 113; });
}

void pass(Fixture& test, const Layout& layout) {
  const auto& [what, sizes, fields] = layout;
  const auto bytes = telling_bytes(std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}));
  const auto given = test.host(bytes);
  const auto out = test.output<cl_uint>(fields.size());
  std::vector<Argument> arguments{out};
  for (std::size_t at = 0; const auto size : sizes) {
    arguments.emplace_back(given.slice(at, size));
    at += size;
  }
  test.run(test.kernel(), solo(), arguments);

  std::vector<cl_uint> expected;
  for (const auto& field : fields) {
    std::memcpy(&expected.emplace_back(), &bytes.at(field.offset), field.size);
  }
  test.expect_equal(test.read(out), expected,
                    [&](std::size_t i) { return std::string(layout.fields[i].name); });
}

void index_at_run_time(Fixture& test) {
  const auto out = test.output<cl_uint>(array_items);
  test.run(test.kernel(), {.global = array_items},
           {out, test.host(ramp<cl_uint>(1 + array_items, 99))});
  test.expect_equal(test.read(out), ramp<cl_uint>(array_items, 100), "s.items");
}

void modify_copies(Fixture& test) {
  constexpr std::size_t items = 8;
  const auto kernel = test.kernel();
  const auto out = test.output<cl_uint>(items);
  test.set_arguments(kernel,
                     {out, test.host(ramp<cl_uint>(padded_size / sizeof(cl_uint), 0, 100))});
  for (const auto* launch : {"s.b after a work-item has added to it", "s.b in a second launch"}) {
    test.run(kernel, {.global = items, .local = test.group_limit(kernel) >= 4 ? 4 : 1});
    test.expect_equal(test.read(out), ramp<cl_uint>(items, 101), launch);
  }
}

void add_layout(Catalog& catalog, ProbeInfo info, Layout layout) {
  if (info.spec.empty()) info.spec = spec::api("clSetKernelArg");
  if (info.advice.empty()) info.advice = struct_advice;
  info.trigger = "struct-argument";
  info.family = info.id;
  if (info.id != "args.struct") info.after.emplace_back("args.struct");
  catalog.add(std::move(info), [layout = std::move(layout)](Fixture& test) {
    test.in_case(layout.what, [&] { pass(test, layout); });
  });
}

void add_layouts(Catalog& catalog, const Layout& padded) {
  add_layout(catalog,
             {.id = "args.struct",
              .summary = "a struct with padding between its members arrives by value",
              .kernel = shared_kernel("padded")},
             padded);
  add_layout(catalog,
             {.id = "args.struct.tail-padding",
              .summary = "a struct's size includes the padding after its last member",
              .subject = "a struct argument that ends in padding",
              .advice = "Fill the struct's tail with members, or pass it in a buffer.",
              .kernel = shared_kernel("with_tail")},
             {"a struct argument that ends in padding",
              {8, 1},
              {{"s.a", 0, 4}, {"s.b", 4, 1}, {"after", 8, 1}}});
  add_layout(catalog,
             {.id = "args.struct.small",
              .summary = "structs that fit in a register or two arrive by value",
              .kernel = shared_kernel("in_registers")},
             {"small struct arguments",
              {1, 3, 8, 12},
              {{"p.a", 0, 1},
               {"q.a", 1, 1},
               {"q.c", 3, 1},
               {"r.a", 4, 4},
               {"r.b", 8, 4},
               {"s.a", 12, 4},
               {"s.c", 20, 4}}});
  add_layout(catalog,
             {.id = "args.struct.long",
              .summary = "a struct's 64-bit member is aligned to 8 bytes",
              .spec = spec::c("alignment-of-types"),
              .needs = {needs::int64()},
              .kernel = shared_kernel("wide")},
             {"a struct argument with a ulong",
              {1, 16},
              {{"before", 0, 1},
               {"s.a", 1, 1},
               {"the low half of s.b", 9, 4},
               {"the high half of s.b", 13, 4}}});
  add_layout(catalog,
             {.id = "args.struct.nested",
              .summary = "a struct within a struct keeps its own alignment and padding",
              .after = {"args.struct.tail-padding"},
              .kernel = shared_kernel("nested")},
             {"a nested struct argument",
              {16},
              {{"s.a", 0, 1}, {"s.inner.b", 4, 4}, {"s.inner.c", 8, 1}, {"s.d", 12, 1}}});
  add_layout(catalog,
             {.id = "args.struct.vectors",
              .summary = "a struct's vectors are aligned to their size, and three count as four",
              .spec = spec::c("alignment-of-types"),
              .needs = {needs::opencl_c(1, 1)},
              .kernel = shared_kernel("with_vectors")},
             {"a struct argument with vectors",
              {1, 64},
              {{"before", 0, 1},
               {"s.a", 1, 1},
               {"s.b.x", 17, 4},
               {"s.b.w", 29, 4},
               {"s.c.z", 35, 1},
               {"s.d", 37, 1},
               {"s.e.z", 57, 4}}});
  add_layout(catalog,
             {.id = "args.struct.packed",
              .summary = "a packed struct arrives without padding",
              .spec = spec::c("specifying-attributes-of-types"),
              .kernel = shared_kernel("packed")},
             {"a packed struct argument",
              {7, 1},
              {{"s.a", 0, 1}, {"s.b", 1, 4}, {"s.c", 5, 2}, {"after", 7, 1}}});
  add_layout(catalog,
             {.id = "args.struct.aligned",
              .summary = "a struct's member keeps the alignment that it asks for",
              .spec = spec::c("specifying-attributes-of-variables"),
              .after = {"args.struct.tail-padding"},
              .kernel = shared_kernel("aligned")},
             {"an over-aligned struct argument",
              {1, 64, 1},
              {{"before", 0, 1}, {"s.a", 1, 1}, {"s.b", 33, 4}, {"after", 65, 1}}});
  add_layout(
      catalog,
      {.id = "args.union",
       .summary = "a union arrives whole, whichever member is read",
       .kernel = shared_kernel("overlaid")},
      {"a union argument",
       {8},
       {{"u.byte", 0, 1}, {"u.halves.high", 2, 2}, {"u.halves.next", 4, 4}, {"u.word", 0, 4}}});
  add_layout(
      catalog,
      {.id = "args.struct.array",
       .summary = "an array in a struct argument can be read at fixed indices",
       .kernel = shared_kernel("with_array")},
      {"a struct argument with an array",
       {4 + 4 * array_items},
       {{"s.count", 0, 4}, {"s.items[0]", 4, 4}, {"s.items[17]", 72, 4}, {"s.items[39]", 160, 4}}});
}

}  // namespace

void add_structs(Catalog& catalog) {
  const Layout padded{
      "a struct argument",
      {padded_size, 1},
      {{"s.a", 0, 1}, {"s.b", 4, 4}, {"s.c", 8, 2}, {"s.d", 12, 4}, {"after", 16, 1}}};
  add_layouts(catalog, padded);
  add_layout(catalog,
             {.id = "args.struct.to-function",
              .summary = "a struct argument can be handed to a function, by value and by address",
              .kernel = shared_kernel("to_function")},
             {"a struct argument handed to a function",
              {padded_size},
              {{"s.b, by value", 4, 4}, {"s.c, by address", 8, 2}}});
  add_layout(catalog,
             {.id = "args.struct.to-kernel",
              .summary = "a struct argument can be handed to another kernel, called as a function",
              .spec = spec::c("kernel-or-kernel"),
              .kernel = shared_kernel("to_kernel", {"padded"})},
             padded);
  catalog.add({.id = "args.struct.modified",
               .summary = "each work-item, in each launch, changes only its own copy of a struct",
               .spec = spec::c("address-space-qualifiers"),
               .advice = "Copy the struct to a variable before changing it.",
               .after = {"args.struct"},
               .kernel = shared_kernel("modified"),
               .trigger = "struct-argument",
               .family = "args.struct.modified"},
              modify_copies);
  // The last to use the shared program, which is given up after a crash.
  catalog.add({.id = "args.struct.array-indexed",
               .summary = "an array in a struct argument can be indexed at run time",
               .subject = "an array in a struct argument, indexed at run time",
               .spec = spec::api("clSetKernelArg"),
               .advice = "Pass the array in a buffer.",
               .after = {"args.struct.array"},
               .kernel = shared_kernel("indexed"),
               .trigger = "struct-argument",
               .family = "args.struct.array-indexed"},
              [](Fixture& test) {
                test.in_case("an array in a struct argument, indexed at run time",
                             [&] { index_at_run_time(test); });
              });
}

}  // namespace clprobe::probes::args

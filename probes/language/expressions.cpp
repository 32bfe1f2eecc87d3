// Probes whose kernels state their own expected values: see kernels/language/checks.cl.
#include "kernels/language.hpp"
#include "language.hpp"

namespace clprobe::probes::language {
namespace {

constexpr std::size_t items = 16;
constexpr std::size_t spare_per_item = 16;
constexpr std::size_t known_numbers = 256;

struct Check {
  std::string expression;
  cl_int expected;
};

// An expected value is a number, or the name of a device's property.
std::vector<Check> checks_in(const std::string& source, const Claims& claims) {
  constexpr std::string_view opening = "CHECK(";
  std::vector<Check> checks;
  for (const auto whole_line : text::lines(source)) {
    const auto line = text::trim(whole_line);
    if (!line.starts_with(opening)) continue;
    const auto arguments = line.substr(opening.size(), line.rfind(')') - opening.size());
    const auto comma = arguments.rfind(',');
    const std::string value(text::trim(arguments.substr(comma + 1)));
    checks.push_back({std::string(arguments.substr(0, comma)),
                      value.starts_with("CL_") ? static_cast<cl_int>(claims.number(value))
                                               : std::stoi(value, nullptr, 0)});
  }
  return checks;
}

// "DIGITS4(v + N(2))" reads better as "DIGITS4(v + 2)".
std::string with_plain_numbers(std::string expression) {
  for (auto at = expression.find("N("); at != std::string::npos; at = expression.find("N(")) {
    expression.erase(expression.find(')', at), 1).erase(at, 2);
  }
  return expression;
}

void run_checks(Fixture& test) {
  const auto checks = checks_in(test.source(), test.claims());
  const auto count = checks.size() * items;
  const auto kernel = test.kernel();
  const auto out = test.output<cl_int>(count);
  test.run(kernel, {.global = items, .local = group_size(test, kernel)},
           {test.buffer(ramp<cl_int>(known_numbers)), out,
            test.output<cl_int>(items * spare_per_item), test.choice()});
  test.expect_equal(
      test.read(out),
      tabulate<cl_int>(count, [&](std::size_t i) { return checks[i / items].expected; }),
      [&](std::size_t i) { return with_plain_numbers(checks[i / items].expression); });
}

struct Row {
  const char* name;  // of the probe, and of its section
  const char* summary;
  const char* anchor;
  const char* advice;
  std::vector<Need> needs;
  Severity severity = Severity::violation;
  const char* callee = nullptr;  // another kernel that the section calls
  bool shares_program = true;    // not if it crashes most compilers
  const char* trigger = "";
  const char* subject = "";
};

Row about(const char* subject, Row row) {
  row.subject = subject;
  return row;
}

Row met_by(const char* trigger, Row row) {
  row.trigger = trigger;
  return row;
}

constexpr auto fixed_sizes = "Share only types whose size you have checked on this device.";
constexpr auto no_alignment = "Use vloadn and vstoren, and keep no flags in an address's low bits.";
constexpr auto by_lane = "Work on one component at a time.";
constexpr auto in_a_buffer = "Keep the array in a global buffer.";
constexpr auto as_argument = "Pass the table as a kernel argument.";
constexpr auto by_member = "Copy or pass the members one by one.";
constexpr auto by_index = "Keep one pointer fixed, and compute an index instead.";
constexpr auto named_spaces = "Name the address space of every pointer.";

std::vector<Row> type_rows() {
  constexpr auto scalars = "built-in-scalar-data-types";
  constexpr auto aligned = "alignment-of-types";
  constexpr auto attributes = "specifying-attributes-of-types";
  constexpr auto as_type = "reinterpreting-types-using-as_type-and-as_typen";
  constexpr auto pad = "Order members from the widest down, and write the padding out.";
  return {
      {"size.scalar", "scalar types have their fixed sizes", "operators-sizeof", fixed_sizes},
      {"size.long", "long and its literals have 64 bits", scalars, fixed_sizes, {needs::int64()}},
      {"size.double",
       "double and its literals have 64 bits",
       scalars,
       fixed_sizes,
       {needs::fp64()}},
      {"size.address", "size_t and its kin are as wide as the device's addresses", scalars,
       "Do not infer the size of size_t from CL_DEVICE_ADDRESS_BITS."},
      {"size.vector", "vectors have their fixed sizes, with three lanes as large as four", aligned,
       fixed_sizes},
      {"signed-char", "char is signed", scalars, "Use uchar, and extend the sign yourself."},
      {"promotion", "narrow scalars are promoted to int", "usual-arithmetic-conversions",
       "Cast each operand to the type that you want."},
      {"bool", "whatever is not zero becomes a bool of 1", scalars, "Keep flags in an int."},
      {"enum", "enumerations hold negative and large values", "supported-data-types",
       "Use int constants."},
      {"string-literal", "string literals can be indexed", "constant-or-constant", as_argument},
      {"struct.layout", "struct members are naturally aligned", aligned, pad},
      {"struct.aligned", "the aligned attribute moves members and pads structs", attributes, pad},
      {"struct.packed", "members of packed structs can be stored and loaded", attributes,
       "Assemble unaligned values from bytes."},
      {"alignment.private", "private variables are aligned to their size", aligned, no_alignment},
      {"alignment.local", "local variables are aligned to their size", aligned, no_alignment},
      {"alignment.constant", "constants are aligned to their size", aligned, no_alignment},
      {"alignment.global", "buffers are aligned for the widest vectors", aligned, no_alignment},
      {"reinterpret.as-type", "as_type keeps the bits", as_type, "Reinterpret through a union."},
      {"reinterpret.reshape",
       "as_type between different lane counts follows memory order",
       as_type,
       "Pack and unpack with shifts.",
       {needs::property("CL_DEVICE_ENDIAN_LITTLE")},
       Severity::hazard},
      {"reinterpret.union", "a union's members share their bits",
       "reinterpreting-types-using-unions", "Reinterpret with as_type."},
  };
}

std::vector<Row> vector_rows() {
  constexpr auto lanes = "vector-components";
  constexpr auto operations = "vector-operations";
  constexpr auto relational = "operators-relational";
  constexpr auto shuffles = "miscellaneous-vector-functions";
  constexpr auto through_array = "Store the vector to a private array, and index that.";
  return {
      {"vector-literal", "vector literals join and repeat their parts", "vector-literals", by_lane},
      {"swizzle.read", "swizzles reorder and repeat lanes", lanes, by_lane},
      {"swizzle.write", "assigning to a swizzle changes just those lanes", lanes, by_lane},
      {"swizzle.halves", ".lo, .hi, .even and .odd select their lanes", lanes, by_lane},
      met_by("half-of-three", {"swizzle.half-of-three",
                               "a three-lane swizzle has halves, as if it had four lanes",
                               lanes,
                               "Store the three lanes in a variable before taking .hi or .odd.",
                               {},
                               Severity::violation,
                               nullptr,
                               false}),
      {"vector-3", "three-lane vectors work in arrays and buffers", "alignment-of-types",
       "Use four lanes."},
      {"vector-wide", "arithmetic reaches all of 8 and 16 lanes", operations, "Use four lanes."},
      {"vector-narrow", "narrow lanes wrap around without promotion",
       "usual-arithmetic-conversions", "Convert to int lanes, and mask the result."},
      {"vector-scalar", "a scalar operand applies to every lane", "operators-arithmetic",
       "Widen the scalar with a vector literal."},
      about("comparisons of integer vectors",
            {"vector-compare.integer", "comparing integer vectors gives -1 or 0", relational,
             by_lane}),
      {"vector-compare.float", "comparing float vectors gives -1 or 0", relational, by_lane},
      {"vector-compare.long",
       "comparing long vectors gives a 64-bit -1 or 0",
       relational,
       by_lane,
       {needs::int64()}},
      {"vector-compare.logic", "&&, || and ! on vectors give -1 or 0", "operators-logical",
       "Compare with zero, and use &, | and ~."},
      {"vector-ternary", "?: chooses each lane by its top bit", "operators-ternary-selection",
       "Call select()."},
      met_by("shuffle( shuffle2(",
             {"shuffle.one", "shuffle follows a mask known at run time", shuffles, through_array}),
      met_by("shuffle( shuffle2(",
             {"shuffle.two", "shuffle2 picks from both vectors", shuffles, through_array}),
      met_by("shuffle( shuffle2(",
             {"shuffle.high-bits", "shuffles ignore the high bits of the mask", shuffles,
              "Reduce the mask to the number of lanes first."}),
  };
}

std::vector<Row> object_rows() {
  constexpr auto own = "private-or-private";
  constexpr auto constant = "constant-or-constant";
  constexpr auto c99 = "the-opencl-c-programming-language";
  constexpr auto inline_it = "Write the function's body in place, or as a macro.";
  return {
      met_by("private-array",
             {"private.indexed", "private arrays can be indexed at run time", own, in_a_buffer}),
      met_by("private-array",
             {"private.narrow", "stores to private bytes and shorts spare their neighbours", own,
              "Use arrays of int."}),
      met_by("private-array", {"private.two-dimensions", "private arrays can have two dimensions",
                               own, "Flatten the array."}),
      met_by("private-array",
             about("a private array whose initializer leaves elements out",
                   {"private.initializer", "what an initializer leaves out is zero, each time", own,
                    "Clear the array with a loop."})),
      met_by(
          "private-array",
          about("a private array that starts as a list of constants",
                {"private.constant-initializer", "a private array can start as a list of constants",
                 own, "Assign the elements one by one, or make the array constant."})),
      met_by("private-array", {"private.large", "each work-item has its own kilobyte-sized array",
                               own, in_a_buffer}),
      met_by("constant-array",
             about("a constant array that is indexed at run time",
                   {"constant.array", "constant arrays can be indexed at run time", constant,
                    as_argument})),
      met_by("constant-array", {"constant.structs", "constant structs keep their initializers",
                                constant, as_argument}),
      met_by("constant-array", {"constant.pointers", "constant tables can point to other constants",
                                constant, "Store offsets into one table instead of pointers."}),
      {"struct.copy", "assigning a struct copies its arrays", "operators-assignment", by_member},
      {"struct.global", "whole structs move to and from buffers", "operators-assignment",
       by_member},
      met_by("struct-parameter",
             about("a struct that a function takes by value",
                   {"call.struct-argument", "a function gets its own copy of a struct", c99,
                    by_member})),
      {"call.struct-result", "a function can return a struct", c99,
       "Fill it in through a pointer."},
      {"call.pointers", "a function can change its caller's variables", c99, inline_it},
      {"call.many-arguments", "ten arguments of mixed types arrive intact", c99, inline_it},
      {"call.kernel",
       "a kernel can call another kernel",
       "kernel-or-kernel",
       "Move the shared code to a plain function.",
       {},
       Severity::violation,
       "store_square"},
      {"pointer.arithmetic", "pointers move both ways, subtract and compare",
       "operators-indirection", by_index},
      {"pointer.integer", "a pointer survives a trip through uintptr_t", "pointer-casting",
       by_index},
      {"pointer.chosen", "a pointer's target can be chosen at run time", "operators-address",
       by_index},
      {"pointer.local", "pointers to two local arrays can be swapped", "local-or-local", by_index},
      {"pointer.aliasing", "a store shows through every pointer that may alias it",
       "aliasing-rules", "Declare the pointers volatile."},
      met_by("restrict", about("a kernel with restrict pointers",
                               {"pointer.restrict", "restrict does not change a correct program",
                                c99, "Leave out restrict, which is only a hint."})),
      {"volatile", "volatile scalars and vectors hold what was stored", c99, "Remove volatile."},
  };
}

std::vector<Row> newer_rows() {
  constexpr auto space = "the-generic-address-space";
  const auto generic = needs::feature("__opencl_c_generic_address_space");
  const auto globals = needs::feature("__opencl_c_program_scope_global_variables");
  return {
      {"generic.access",
       "one function serves private, local and global pointers",
       space,
       named_spaces,
       {generic}},
      {"generic.chosen",
       "a generic pointer's address space can be chosen at run time",
       space,
       named_spaces,
       {generic}},
      met_by("to_global( to_local( to_private(",
             {"generic.conversion",
              "to_global, to_local and to_private tell the spaces apart",
              "address-space-qualifier-functions",
              "Pass the address space along, and cast.",
              {generic},
              Severity::hazard}),
      {"generic.builtins",
       "vloadn and vstoren take generic pointers",
       "vector-data-load-and-store-functions",
       named_spaces,
       {generic}},
      {"global-variable.initializer",
       "program-scope variables start with their initial values",
       "global-or-global",
       as_argument,
       {globals}},
      {"global-variable.pointer",
       "program-scope variables can start as pointers to others",
       "global-or-global",
       "Store offsets instead of pointers.",
       {globals}},
  };
}

Source with_checks(const Source& file) {
  return Source::joined(file.name() + " with its checks", {kernels::language::checks, file});
}

void add_rows(Catalog& catalog, const KernelSpec& shared, const std::vector<Row>& rows) {
  for (const auto& row : rows) {
    // The checks make free use of three-lane vectors and of shuffle.
    auto claimed = row.needs;
    claimed.push_back(needs::opencl_c(1, 1));
    auto kernel = shared;
    if (!row.shares_program) kernel.source = Source::joined(row.name, {shared.source});
    kernel.parts = {row.name};
    if (row.callee != nullptr) kernel.parts.emplace_back(row.callee);
    catalog.add({.id = std::string("language.") + row.name,
                 .summary = row.summary,
                 .subject = row.subject,
                 .spec = spec::c(row.anchor),
                 .advice = row.advice,
                 .severity = row.severity,
                 .needs = claimed,
                 .kernel = kernel,
                 .trigger = row.trigger},
                run_checks);
  }
}

}  // namespace

void add_expressions(Catalog& catalog) {
  add_rows(catalog, {basic_source(), "types"}, type_rows());
  add_rows(catalog, {basic_source(), "vectors"}, vector_rows());
  // Apart from the others, which need not be built one by one where these crash the compiler.
  add_rows(catalog, {with_checks(kernels::language::objects), "objects"}, object_rows());
  add_rows(
      catalog,
      {.source = with_checks(kernels::language::newer), .name = "newer", .newest_standard = true},
      newer_rows());
}

}  // namespace clprobe::probes::language

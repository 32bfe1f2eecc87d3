#include <cmath>
#include <map>

#include "catch.hpp"
#include "launch/ids.hpp"
#include "launch/includes.hpp"
#include "launch/name_pattern.hpp"
#include "launch/parser.hpp"
#include "launch/values.hpp"
#include "opencl/variables.hpp"
#include "probe/values.hpp"
#include "text/format.hpp"

namespace clprobe::launch {
namespace {

// The statements start on line 5.
std::string file_with(const std::string& statements) {
  return "/*!\n[config]\nkernel_name: k\n[test]\n" + statements + "\n!*/\nkernel void k() {}\n";
}

Launch test_with(const std::string& statements) {
  return parse_kernel_file(file_with(statements)).tests.at(0);
}

Data output_of(const std::string& buffer) {
  return test_with("arg_out: 0 buffer " + buffer).arguments.at(0).data();
}

// "line: cause", or "" for a file that is fine.
std::string problem_in(const std::string& content, TestFile (*parse)(std::string_view)) {
  try {
    parse(content);
  } catch (const Malformed& problem) {
    return text::format("{}: {}", problem.line, problem.what());
  }
  return {};
}

template <class T>
std::string bytes_holding(const std::vector<T>& values) {
  return std::string(bytes_of(values));
}

template <class T>
bool allows(const std::string& buffer, const std::vector<T>& values) {
  const auto data = output_of(buffer);
  const auto allowed = allowed_values(data);
  for (std::size_t i = 0; i < data.scalars(); ++i) {
    if (!is_allowed(bytes_of(values), allowed, data.type.scalar, i)) return false;
  }
  return true;
}

WholeSource included(const std::string& source, const std::map<std::string, std::string>& headers) {
  return with_includes({"main.cl", source}, [&](const std::string&, const std::string& name) {
    return headers.contains(name) ? std::optional(SourceFile{name, headers.at(name)})
                                  : std::nullopt;
  });
}

TEST_CASE("a test takes its defaults from [config], and may override them") {
  const auto file = parse_program_test(
      "[config]\nkernel_name: a\ndimensions: 2\nglobal_size: 4 6 0\nlocal_size: 2 3 0\n"
      "clc_version_min: 11\nrequire_device_extensions: x  y\nbuild_options: -D A=1 # why\n"
      "[test]\n"
      "[test]\nkernel_name: b\nlocal_size: NULL\nglobal_offset: 0 5 0\nexpect_test_fail: true\n"
      "[program source]\nint x[2];\n");
  CHECK(file.options == "-D A=1");
  CHECK(file.required.oldest_c == 110);
  CHECK(file.required.device_extensions == text::Strings{"x", "y"});
  CHECK(file.program.content == std::string(15, '\n') + "int x[2];\n");
  REQUIRE(file.tests.size() == 2);
  CHECK(file.tests[0].kernel == "a");
  CHECK(file.tests[0].local == std::vector<std::size_t>{2, 3});
  CHECK_FALSE(file.tests[0].must_fail);
  CHECK(file.tests[1].kernel == "b");
  CHECK(file.tests[1].global == std::vector<std::size_t>{4, 6});
  CHECK(file.tests[1].local.empty());
  CHECK(file.tests[1].offset == std::vector<std::size_t>{0, 5});
  CHECK(file.tests[1].must_fail);
}

TEST_CASE("a documentation comment is no header") {
  CHECK_FALSE(parse_kernel_file("/*! \\brief Adds [a] to b! */\nkernel void k() {}").has_header);
  CHECK(parse_kernel_file("/*! Licence */\n" + file_with("")).tests.size() == 1);
}

TEST_CASE("values are laid out as a device holds them") {
  CHECK(expanded(output_of("int[4] -1 0x10 010 0xFFFFFFFE"), 0) ==
        bytes_holding<cl_int>({-1, 16, 8, -2}));
  CHECK(expanded(output_of("uchar[2] 0xdead -1"), 0) == bytes_holding<cl_uchar>({0xAD, 0xFF}));
  CHECK(expanded(output_of("short3[2] repeat 1 2"), 0) ==
        bytes_holding<cl_short>({1, 2, 1, 0, 2, 1, 2, 0}));
  CHECK(expanded(output_of("half[2] 1 -inf"), 0) == bytes_holding<cl_ushort>({0x3C00, 0xFC00}));
  CHECK(expanded(output_of("double[1] 0x1.8p1"), 0) == bytes_holding<double>({3}));

  const auto random = test_with("arg_in: 0 buffer uint[8] random").arguments.at(0).data();
  CHECK(expanded(random, 1) == expanded(random, 1));
  CHECK(expanded(random, 1) != expanded(random, 2));
}

TEST_CASE("a tolerance allows exactly what it says") {
  CHECK(allows<cl_int>("int[2] 5 5 tolerance 2", {3, 7}));
  CHECK_FALSE(allows<cl_int>("int[1] 5 tolerance 2", {8}));
  CHECK_FALSE(allows<cl_uchar>("uchar[1] 0 tolerance 2", {255}));
  CHECK(allows<float>("float[1] 1 tolerance 2 ulp", {1 + 0x2p-23F}));
  CHECK_FALSE(allows<float>("float[1] 1 tolerance 2 ulp", {1 + 0x3p-23F}));
  CHECK(allows<float>("float[2] 1 1 tolerance 0.25", {0.75F, 1.25F}));
  CHECK_FALSE(allows<float>("float[1] 1 tolerance 0.25", {1.26F}));
  // Either of two, and not their sum. One ulp of 2^23 is 1.
  const std::string both = "float[2] 0 0x1p23 tolerance 1 tolerance 3 ulp";
  CHECK(allows<float>(both, {1, 0x1p23F + 3}));
  CHECK_FALSE(allows<float>(both, {1.5F, 0x1p23F}));
  CHECK_FALSE(allows<float>(both, {0, 0x1p23F + 4}));
  CHECK(allows<float>("float[3] nan inf 0", {NAN, INFINITY, -0.0F}));
  CHECK_FALSE(allows<float>("float[1] 1 tolerance 1e30", {NAN}));
  CHECK_FALSE(allows<float>("float[1] inf tolerance 2 ulp", {5}));
  CHECK(allows<float>("float[2] nan 1", {5, 1}));
  CHECK_FALSE(allows<float>("float[2] nan 1", {5, NAN}));
  CHECK(allows<float>("float3[1] 1 2 3", {1, 2, 3, NAN}));
  CHECK_FALSE(allows<float>("float3[1] 1 2 3", {1, 2, NAN, 0}));
}

TEST_CASE("a malformed test gives its line and cause") {
  const std::string image = " image_type 2d image_width 1 image_height 1 image_channel_order RGBA";
  const std::map<std::string, std::string> problems{
      {"globl_size: 4", "5: unknown [test] key 'globl_size': did you mean 'global_size'?"},
      {"\narg_in: 0 flaot 1", "6: unknown type 'flaot': did you mean 'float'?"},
      {"arg_in: 0 buffer int[3] 1 \\\n 2", "5: expected 3 values, found 2"},
      {"arg_in: 0 float 1,5", "5: '1,5' is not a number"},
      {"arg_in: 0 ulong 0x10000000000000000", "5: '0x10000000000000000' does not fit in 64 bits"},
      {"arg_in: 1 int 1", "4: the test leaves out argument 0"},
      {"arg_in: 0 int 1\narg_in: 0 int 2", "6: argument 0 is given twice"},
      {"arg_out: 0 int 1", "5: arg_out must be a buffer or an image"},
      {"arg_in: 0 buffer int[1] 1\narg_out: 0 buffer int[2] 1 2",
       "6: argument 0 has 8 bytes here, but 4 above"},
      {"arg_in: 0 image uchar4 1 2 3 4" + image + " image_channel_data_type FLOAT",
       "5: a pixel of this format has 16 bytes, but uchar4 has 4"},
      {"dimensions: 2\nglobal_size: 4 0 0",
       "4: the test has 2 dimensions, so global_size needs as many sizes above 0"},
      {"global_size: 4294967296", "5: '4294967296' is past the limit of 4294967295"},
      {"arg_in: 0 buffer long16[0x2000000000000000] random",
       "5: the argument is past the limit of 256 MiB"},
      {"arg_in: 0 buffer char[200000000] random\narg_in: 1 buffer char[200000000] random",
       "6: the test's arguments together are past the limit of 256 MiB"},
  };
  for (const auto& [statements, problem] : problems) {
    CHECK(problem_in(file_with(statements), parse_kernel_file) == problem);
  }
}

TEST_CASE("a malformed file gives its line and cause") {
  CHECK(problem_in("\n/*!\n[config]\n*/", parse_kernel_file) ==
        "2: the header that starts here does not end with '!*/'");
  CHECK(problem_in("/*!\n[confg]\n!*/", parse_kernel_file) ==
        "2: unknown section 'confg': did you mean 'config'?");
  CHECK(problem_in("\xFF\xFEk", parse_kernel_file) == "0: the file is in UTF-16: save it as UTF-8");
  CHECK(problem_in("[config]\n", parse_program_test) ==
        "1: there is no program: add program_source_file or a [program source] section");
}

TEST_CASE("property: any values survive any layout of the header") {
  const text::Strings gaps{" ", "\t", "  \t ", " \\\n", " \\ # größe 大小\n\t"};
  const text::Strings line_ends{"\n", "\r\n", "\r"};
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const auto count = 1 + random.below(9);
    const auto integers = tabulate<cl_long>(count, [&](std::size_t) { return random.bits(); });
    const auto reals = tabulate<double>(count, [&](std::size_t) {
      return std::ldexp(random.between(-1, 1), static_cast<int>(random.below(2000)) - 1000);
    });
    auto first = text::format("arg_in: 0 buffer long[{}]", count);
    auto second = text::format("arg_out: 1 buffer double[{}]", count);
    for (std::size_t i = 0; i < count; ++i) {
      const bool in_hex = random.below(2) == 0;
      first += gaps[random.below(gaps.size())] +
               (in_hex ? text::format("{:#x}", static_cast<std::uint64_t>(integers[i]))
                       : std::to_string(integers[i]));
      second += gaps[random.below(gaps.size())] +
                (in_hex ? text::format("{:a}", reals[i]) : text::format("{}", reals[i]));
    }
    if (random.below(2) == 0) std::swap(first, second);
    const auto content = (random.below(2) == 0 ? "\xEF\xBB\xBF" : "") +
                         text::replace_all(file_with(first + "\n" + second), "\n",
                                           line_ends[random.below(line_ends.size())]);
    INFO(content);
    const auto arguments = parse_kernel_file(content).tests.at(0).arguments;
    REQUIRE(expanded(arguments.at(0).data(), 0) == bytes_holding(integers));
    REQUIRE(expanded(arguments.at(1).data(), 0) == bytes_holding(reals));
  }
}

TEST_CASE("property: a damaged file is refused at one of its lines, or is safe to run") {
  const auto whole = file_with(
      "dimensions: 2\nglobal_size: 4 2 0\narg_in: 0 buffer float3[20] repeat 1 2\n"
      "arg_out: 0 buffer int4[20] repeat 7 tolerance 1\narg_in: 1 buffer char[99] NULL");
  constexpr std::string_view damage = "0123456789 \n\\#:[]-x*/!";
  int refused = 0;
  int accepted = 0;
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    Random random(seed);
    auto content = whole;
    content.replace(random.below(content.size()), random.below(3), 1 + random.below(9),
                    damage[random.below(damage.size())]);
    INFO(content);
    try {
      for (const auto& test : parse_kernel_file(content).tests) {
        REQUIRE(test.global.size() == test.dimensions);
        for (const auto& argument : test.arguments) {
          REQUIRE(argument.size() <= limits::test_bytes);
          REQUIRE((!argument.input || argument.input->size() == argument.size()));
        }
      }
      ++accepted;
    } catch (const Malformed& problem) {
      REQUIRE(problem.line <= text::lines(content).size());
      ++refused;
    }
  }
  CHECK(accepted > 100);
  CHECK(refused > 100);
}

TEST_CASE("values can rise in steps") {
  CHECK(output_of("uchar[3] from 250 step 4").listed == std::vector<std::uint64_t>{250, 254, 2});
  CHECK(output_of("int2[2] from 1 step -1").listed == output_of("int2[2] 1 0 -1 -2").listed);
  CHECK(output_of("float[2] from 0.5").listed == output_of("float[2] 0.5 1.5").listed);
  CHECK(text::contains(thrown_by([] { output_of("int[5000] from 0"); }), "limit of 4096"));
}

TEST_CASE("names are matched by POSIX extended regular expressions") {
  const std::string name = "AMD gfx1030 (x86-64)";
  for (const auto* pattern : {"gfx", ".*gfx.*", "^(Intel|AMD) ", "gfx[0-9]{3,4} ", "[^a-z]\\)$",
                              "x[[:digit:]]+[]-]6?4", "gfx[\\d]*", "x86\\-64", "q{0}"}) {
    INFO(pattern);
    CHECK(name_matches(checked_pattern(pattern), name));
  }
  for (const auto* pattern : {"amd", "^gfx", "gfx$", "gfx[0-9]{5}", "gfx.{1,3} ", "q+", ".{21,}"}) {
    INFO(pattern);
    CHECK_FALSE(name_matches(checked_pattern(pattern), name));
  }
  for (const auto* pattern : {"*gfx", "(a", "a)", "[a", "[z-a]", "a{2,1}", "\\d", "a\\"}) {
    INFO(pattern);
    CHECK(text::contains(thrown_by([&] { checked_pattern(pattern); }), "no regular expression"));
  }
}

TEST_CASE("arguments can be structs, aliases, files and images of any shape") {
  const auto test = test_with(
      "arg_in: 0 buffer int[9] file a.in\narg_in: 1 same_as 0\narg_in: 2 uchar[3] 1 2 3\n"
      "arg_in: 3 image float repeat 0 image_type 3d image_width 2 image_height 3 image_depth 4 "
      "image_channel_order r image_channel_data_type float");
  CHECK(test.arguments[0].data().file == "a.in");
  CHECK(test.arguments[1].kind == TestArgument::Kind::alias);
  CHECK(expanded(test.arguments[2].data(), 0) == "\1\2\3");
  CHECK(test.arguments[3].size() == 96);
  CHECK(place_of(test.arguments[3], test.arguments[3].data().type, 9) == "(1, 1, 1)");
  for (const auto* arguments : {"arg_in: 0 same_as 0", "arg_in: 0 int 1\narg_in: 1 same_as 0"})
    CHECK(text::contains(problem_in(file_with(arguments), parse_kernel_file), "an earlier buffer"));
}

TEST_CASE("any names become distinct pieces of ids") {
  CHECK(text::id_piece(" Add (2 ints), größer.") == "add-2-ints-gr-er");
  CHECK(made_unique({"a", "a", "a-2", "a"}) == text::Strings{"a", "a-3", "a-2", "a-4"});
}

TEST_CASE("headers are written into the source, and lines keep their numbers") {
  const auto whole = included("#include \"a.h\" // why\nint b;", {{"a.h", "int a;"}}).text;
  CHECK(text::contains(whole, "#line 1 \"a.h\"\nint a;\n"));
  CHECK(text::contains(whole, "#line 1 \"main.cl\"\n\nint b;"));

  const std::string untouched = "/*\n#include \"a.h\"\n*/\n#include <missing.h>\n";
  CHECK(included(untouched, {{"a.h", "int a;"}})
            .text.starts_with("#line 1 \"main.cl\"\n" + untouched));
  CHECK(included("#include NAME\n", {}).has_computed_include);
  CHECK(text::count(included("#include <a.h>", {{"a.h", "#include <a.h>\nint a;"}}).text,
                    "int a;") == 1);
}

TEST_CASE("headers that multiply are refused") {
  std::map<std::string, std::string> headers{{"30", std::string(1U << 20U, ' ')}};
  for (int i = 0; i < 30; ++i) {
    headers[std::to_string(i)] = text::format("#include <{0}>\n#include <{0}>\n", i + 1);
  }
  CHECK(thrown_by([&] { included("#include <0>", headers); }) ==
        "with its includes the file is past the limit of 16 MiB");
}

}  // namespace
}  // namespace clprobe::launch

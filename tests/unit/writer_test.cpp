#include "launch/writer.hpp"

#include "catch.hpp"
#include "launch/loading.hpp"
#include "launch/parser.hpp"
#include "launch/values.hpp"
#include "os/files.hpp"

namespace clprobe::launch {
namespace {

TestFile saved_and_loaded(const os::TemporaryFolder& folder, const TestFile& file) {
  for (const auto& [name, content] : files_for("k", file, file.tests.at(0)))
    os::write_file(folder.path() + "/" + name, content);
  auto loaded = load_files({{folder.path() + "/k.cl"}});
  REQUIRE(loaded.problems.empty());
  return loaded.files.at(0);
}

std::string header_with(const std::string& arguments) {
  return "/*!\n[config]\n\n[test]\nkernel_name: k\nglobal_size: 1\n" + arguments + "\n!*/\n";
}

TEST_CASE("the writer says all that the parser has read") {
  const std::string header = R"(/*!
[config]
build_options: -D WORDS="a  b"
clc_version_min: 11
clc_version_max: 20
need_image_support: true
platform_regex: ^P
device_regex: d$
require_platform_extensions: cl_khr_icd
require_device_extensions: cl_khr_fp16 cl_khr_fp64

[test]
name: all forms
kernel_name: k
expect_test_fail: true
recorded_on: PoCL #3
dimensions: 2
global_size: 4 2
local_size: 2 1
global_offset: 0 1
arg_in:  0 buffer float[3] 0 -0 0.1 write_only unwritten 0 4 unwritten 8 12
arg_out: 0 buffer float[3] 1 inf NaN tolerance 0.0012345 tolerance 2 ulp
arg_recorded: 0 buffer float[3] 1 2 3
arg_in:  1 buffer int2[100] repeat -1 2 read_only offset 16 reach 64
arg_out: 2 buffer uchar[2] 1 255 tolerance 1 write_only
arg_in:  3 same_as 1 offset 8 reach 32
arg_in:  4 buffer int[8] NULL
arg_in:  5 buffer int[8] random
arg_in:  6 long3 1 2 3
arg_in:  7 short[3] 1 2 3
arg_in:  8 image float 1 2 image_type 1d image_width 2 image_channel_order r \
         image_channel_data_type float
arg_in:  9 sampler normalized_coords true addressing_mode repeat filter_mode linear
!*/
)";
  auto file = parse_kernel_file(header + "source");
  file.program.content = "source";
  CHECK(text_for(file, file.tests) == header + "source");
}

TEST_CASE("a saved launch is loaded again bit for bit") {
  auto file = parse_kernel_file(
      header_with("arg_in: 0 buffer int[100] from 5 unwritten 4 8 write_only\n"
                  "arg_recorded: 0 buffer int[100] repeat 9\n"
                  "arg_in: 1 buffer float[2] 1 2\narg_in: 2 buffer float[2] 1 2"));
  auto& given = file.tests.at(0);
  given.arguments[1].input.value().listed[0] = 0xFFC01234;  // a NaN with a payload
  given.recorded_on = "a */ driver\n\\";
  const os::TemporaryFolder folder;
  const auto test = saved_and_loaded(folder, file).tests.at(0);
  for (const auto& argument : given.arguments)
    CHECK(expanded(test.arguments.at(argument.index).data(), 0) == expanded(argument.data(), 0));
  const auto& first = test.arguments[0];
  CHECK(first.recorded.value().file.ends_with("k.0.recorded"));
  CHECK(expanded(first.recorded.value(), 0) == expanded(given.arguments[0].recorded.value(), 0));
  CHECK(first.access == TestArgument::Access::write_only);
  CHECK(first.unwritten.at(0).end == 8);
  CHECK(test.arguments[2].data().fill == Data::Fill::listed);
  CHECK(test.recorded_on.starts_with("a * / driver"));
}

TEST_CASE("any build options are saved") {
  auto file = parse_kernel_file(header_with(""));
  for (const auto* options : {"-DX='#'", "-DX=1/*c*/+2%23", "-I a\\", "-DX=7%23"}) {
    file.options = options;
    CHECK(saved_and_loaded(os::TemporaryFolder(), file).options == options);
  }
  CHECK(text::contains(
      thrown_by([] { parse_program_test("[config]\nescaped_build_options: -DX=7%2"); }), "%25"));
}

TEST_CASE("the words of a recorded launch are refused where they make no sense") {
  for (const auto& [arguments, cause] : std::vector<std::pair<const char*, const char*>>{
           {"arg_in: 0 int 1 read_only", "not expected"},
           {"arg_in: 0 buffer int[1] NULL read_only", "not expected"},
           {"arg_in: 0 buffer int[1] 1 read_only write_only", "not expected"},
           {"arg_in: 0 buffer int[1] 1 unwritten 0 5", "past the limit of 4"},
           {"arg_in: 0 buffer int[1] 1 unwritten 2 2", "rising order"},
           {"arg_in: 0 buffer int[1] 1 unwritten 2 4 unwritten 0 1", "rising order"},
           {"arg_in: 0 buffer int[1] 1 read_only\narg_out: 0 buffer int[1] 1 write_only",
            "two lines"},
           {"arg_recorded: 0 buffer int[1] 1", "must come after"},
           {"arg_in: 0 int 1\narg_recorded: 0 buffer int[1] 1", "a buffer on all its lines"},
           {"arg_in: 0 buffer int[1] NULL\narg_recorded: 0 buffer int[1] 1", "is NULL"},
           {"arg_in: 0 buffer int[1] 1\narg_recorded: 0 buffer int[2] 1 2", "8 bytes here"}}) {
    const auto content = header_with(arguments);
    INFO(content);
    CHECK(text::contains(thrown_by([&] { parse_kernel_file(content); }), cause));
  }
}

}  // namespace
}  // namespace clprobe::launch

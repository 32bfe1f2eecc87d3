#include "catch.hpp"
#include "kernel_source/portions.hpp"
#include "kernel_source/spirv.hpp"
#include "launch/loading.hpp"
#include "launch/parser.hpp"
#include "launch/writer.hpp"
#include "opencl/variables.hpp"
#include "os/files.hpp"
#include "text/build_options.hpp"
#include "text/format.hpp"

namespace clprobe::any_program {
namespace {

std::string module_bytes(std::string_view section) {
  struct Assembled {
    std::string_view section;
    unsigned address_bits;
    unsigned minor;
    std::vector<cl_uint> words;
  };
  const std::vector<Assembled> all{
#include "spirv_modules.inc"
  };
  const auto found = std::find_if(all.begin(), all.end(),
                                  [&](const Assembled& one) { return one.section == section; });
  return std::string(bytes_of(found->words));
}

std::vector<kernel_source::SpirvModule> modules_of(const std::string& bytes) {
  return {kernel_source::SpirvModule(bytes)};
}

TEST_CASE("a SPIR-V module gives a kernel's types and traits") {
  const auto plain = modules_of(module_bytes("arithmetic"));
  const auto parameters = parameters_of(plain, "apply");
  REQUIRE(parameters.size() == 2);
  CHECK(parameters[1].type == "int");
  CHECK_FALSE(traits_of(plain, "apply").has_barriers);
  CHECK_FALSE(traits_of(plain, "apply").keeps_pointers);
  const auto shared = traits_of(modules_of(module_bytes("barrier")), "apply");
  CHECK((shared.has_barriers && shared.uses_groups && !shared.has_program_variable));
  CHECK(nudged(plain.front(), 0x1p-20) == module_bytes("arithmetic"));
}

TEST_CASE("a damaged SPIR-V module is read as far as it goes") {
  const auto whole = module_bytes("barrier");
  CHECK(traits_of(modules_of(whole.substr(0, 30)), "apply").reads_machine);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    auto bytes = whole;
    bytes[at] = static_cast<char>(bytes[at] ^ 0x15);
    const auto modules = modules_of(bytes);
    CHECK_FALSE(traits_of(modules, "apply").loops_end);
    CHECK(parameters_of(modules, "apply").size() <= 3);
    CHECK(nudged(modules.front(), 0x1p-20).size() % 4 == 0);
  }
}

TEST_CASE("only a kernel that can keep pointers in memory is taken to do so") {
  const auto keeps = [](const std::string& source) {
    return traits_of(kernel_source::Outline(source, ""), "k").keeps_pointers;
  };
  CHECK_FALSE(keeps("kernel void k(global int* restrict a) { a[0] = a[1] * a[2]; }"));
  CHECK(keeps("kernel void k(global int* global* a) { a[0][0] = 1; }"));
  CHECK(keeps("kernel void k(global long* a) { a[1] = *(global long*)a[0]; }"));
  CHECK(keeps("typedef struct { global int* p; } S; kernel void k(S s) { s.p[0] = 1; }"));
  CHECK(keeps("#define P global int*\nkernel void k(long a) { ((P)a)[0] = 1; }"));
}

TEST_CASE("a portion of a large program keeps its lines, and the kernels that others call") {
  std::string source = "kernel void called(void) {}\nkernel void caller(void) { called(); }\n";
  CHECK_FALSE(kernel_source::Portions(source).of("caller"));
  for (int i = 0; i < 200; ++i) source += text::format("kernel void k{}(void) {{\n}}\n", i);
  const kernel_source::Portions portions(source);
  auto cut = source;
  auto view = source;
  portions.cut(cut, view, portions.of("k100").value());
  CHECK(text::count(cut, "kernel") == 65);
  CHECK((text::contains(cut, "k100(") && text::contains(cut, "called(") && view == cut));
  CHECK(text::count(cut, "\n") == text::count(source, "\n"));
}

TEST_CASE("linked SPIR-V is saved and loaded with its constants and options") {
  launch::TestProgram program{.link_options = "-cl-no-signed-zeros"};
  const auto unit = [](const char* content, std::string constant, const char* options) {
    return launch::Unit{{true, content, "", 0, true, {{7, std::move(constant)}}}, options};
  };
  program.set_units({unit("first", "\x01", "-g"), unit("second", "\xFF\xFE\xFD\xFC", "-DA=#")});
  const os::TemporaryFolder folder;
  for (const auto& [name, content] : files_for("k", program, {.kernel = "k"}))
    os::write_file(folder.path() + "/" + name, content);
  const auto loaded = launch::load_files({{folder.path()}});
  REQUIRE(loaded.files.size() == 1);
  CHECK(loaded.files.front().identity() == program.identity());
}

TEST_CASE("units, constants and offsets that make no sense are refused") {
  const std::string test = "[test]\nkernel_name: k\narg_in: 0 buffer int[2] 1 2";
  for (const auto& [lines, cause] : std::vector<std::pair<std::string, const char*>>{
           {"[unit]\nbuild_options: -w", "has no program_source_file"},
           {"[unit]\nprogram_spirv_file: b.spv", "all source, or all SPIR-V"},
           {"specialization_constant: 1 int 2", "needs a program_spirv_file"},
           {"specialization_constant: 1 int2 2 3", "is one number"},
           {test + "\narg_in: 1 same_as 0 offset 9", "is in no buffer"}}) {
    const auto file = "[config]\nprogram_source_file: a.cl\n" + lines;
    CHECK(text::contains(thrown_by([&] { launch::parse_program_test(file); }), cause));
  }
}

TEST_CASE("build options are split into options with their values") {
  CHECK(text::options_in(" -D A=1\t-I \"a -b\"\n-DS='x -y' -w") ==
        text::Strings{"-D A=1", "-I \"a -b\"", "-DS='x -y'", "-w"});
}

}  // namespace
}  // namespace clprobe::any_program

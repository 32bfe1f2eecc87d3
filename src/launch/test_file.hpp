#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "model/element.hpp"
#include "model/result.hpp"
#include "opencl/claims.hpp"
#include "opencl/headers.hpp"
#include "text/strings.hpp"

// What a test file says. docs/own-kernels.md describes the format.
namespace clprobe::launch {

namespace limits {
inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;
inline constexpr std::size_t file_bytes = 16 * mebibyte;  // with all that it includes
inline constexpr std::size_t test_bytes = 256 * mebibyte;
inline constexpr std::size_t arguments = 1024;
inline constexpr std::size_t stepped_values = 4096;
inline constexpr std::size_t tests = 4096;
inline constexpr std::size_t work_size = 0xFFFFFFFF;
inline constexpr std::size_t pattern_length = 256;
}  // namespace limits

// Why a file cannot be run.
struct Malformed : std::runtime_error {
  explicit Malformed(const std::string& cause, std::size_t at_line = 0)
      : std::runtime_error(cause), line(at_line) {}
  std::size_t line;  // 0 if no single line is at fault
};

// A scalar or a vector.
struct DataType {
  ElementType scalar;
  std::size_t width = 1;

  // A vector of three takes the room of four.
  std::size_t stride() const { return width == 3 ? 4 : width; }
  std::size_t size() const { return stride() * scalar.size; }
};

struct Tolerance {
  std::uint64_t steps = 0;  // of 1 for integers, and of one ULP for floats
  double distance = 0;      // for floats, instead of steps
};

// Values as the file gives them, so that a large buffer costs nothing until its test runs.
struct Data {
  enum class Fill : std::uint8_t { listed, random, null, file };

  DataType type;
  std::size_t count = 1;
  Fill fill = Fill::listed;
  std::vector<std::uint64_t> listed;  // the bits of each scalar, repeated if there are too few
  Tolerance tolerance;
  std::string file;  // which holds them as a device does
  std::uint64_t file_offset = 0;

  std::size_t scalars() const { return count * type.stride(); }
  std::size_t size() const { return count * type.size(); }
};

struct ImageLayout {
  Named type{};
  std::array<std::size_t, 3> region{1, 1, 1};  // in which an array's last size is its length
  Named order{};
  Named channel_type{};
};

struct SamplerModes {
  bool normalized = false;
  Named addressing{};
  Named filter{};
};

struct ByteRange {
  std::size_t start = 0;
  std::size_t end = 0;
};

struct TestArgument {
  enum class Kind : std::uint8_t { value, buffer, image, sampler, alias };
  enum class Access : std::uint8_t { read_write, read_only, write_only };

  std::size_t index = 0;
  Kind kind = Kind::value;
  std::optional<Data> input;
  std::optional<Data> expected;
  ImageLayout image;
  SamplerModes sampler;
  std::size_t same_as = 0;             // the earlier argument whose memory an alias is
  Access access = Access::read_write;  // that its flags allow the kernel
  std::vector<ByteRange> unwritten;    // of a buffer, in order: what nothing has stored to yet
  std::size_t offset = 0;  // of a buffer or an alias: where in it the kernel's pointer is
  std::size_t reach = 0;   // how many bytes from there it may use, as of a sub-buffer. 0 for all
  std::optional<Data> recorded;  // what it held after the launch in a watched program

  bool is_local() const { return input && input->fill == Data::Fill::null; }
  bool has_own_memory() const {
    return kind == Kind::image || (kind == Kind::buffer && !is_local());
  }
  // Not for a sampler or an alias. If there are both, they have the same size.
  const Data& data() const { return expected ? *expected : input.value(); }
  std::size_t size() const { return input || expected ? data().size() : 0; }
};

struct Launch {
  std::size_t line = 0;
  std::string name;
  std::string kernel;
  bool must_fail = false;
  std::size_t dimensions = 1;
  // One size for each dimension. The last two may have none.
  std::vector<std::size_t> global{1};
  std::vector<std::size_t> local;
  std::vector<std::size_t> offset;
  std::vector<TestArgument> arguments;  // in the kernel's order, with no gap
  std::string recorded_on;              // the driver that has computed the recorded values

  // Whether any argument points past the start of this one's memory.
  bool is_entered_within(std::size_t owner) const;
  // Of all its buffers and images.
  std::size_t global_bytes() const;
  bool has_offsets() const;
};

struct Requirements {
  Version oldest_c;  // 0.0 is no limit
  Version newest_c;
  bool images = false;
  std::string platform_pattern;
  std::string device_pattern;
  text::Strings platform_extensions;
  text::Strings device_extensions;
};

struct SpecializationConstant {
  std::uint32_t id = 0;
  std::string bytes;
};

struct ProgramText {
  bool is_binary = false;  // and not OpenCL C
  std::string content;
  std::string file;       // holds the content, if the test file itself does not
  std::size_t line = 0;   // that names the file
  bool is_spirv = false;  // a binary that any driver may take
  std::vector<SpecializationConstant> constants;
};

// What is compiled by itself.
struct Unit {
  ProgramText program;
  std::string options;
};

// A program, and how it is to be built.
struct TestProgram {
  bool has_header = false;  // without one it is a plain kernel
  Requirements required;
  ProgramText program;
  std::string options;
  bool build_must_fail = false;
  std::vector<Unit> further_units;  // that the one above is linked with
  std::string link_options;

  bool is_linked() const { return !further_units.empty() || !link_options.empty(); }
  std::vector<Unit> units() const;
  void set_units(std::vector<Unit> all);
  // Of all units, and of the link.
  std::string all_options() const;
  // Equal only for programs that are built from the same in the same way.
  std::string identity() const;
};

// The keys that count only in a built-in file.
struct ProbeKeys {
  std::string summary;
  std::string subject;
  std::string spec;
  std::string advice;
  Severity severity = Severity::violation;
  Impact impact = Impact::everyday;
  std::string trigger;
  text::Strings after;
  text::Strings workaround_for;  // globs. With any, the file is no probe but their workaround
};

struct TestFile : TestProgram {
  std::string name;
  ProbeKeys probe;
  std::vector<Launch> tests;
};

// What a captured launch finds in the memory that a correct kernel does not read.
struct Patterns {
  std::optional<std::uint8_t> bands = 0;  // around each buffer. None if the driver checks bounds
  std::optional<std::uint8_t> unwritten;
};

// One check of a program that workers do not know.
struct KernelTest {
  enum class Check : std::uint8_t {
    build,
    build_and_describe,
    limits,
    launch,
    capture,    // launches, and saves each argument that has changed under its index
    signature,  // measures the names and types of the kernel's arguments
  };

  std::shared_ptr<const TestProgram> program;
  Check check = Check::launch;
  Launch launch;
  Severity severity = Severity::hazard;  // since the program may be at fault
  std::string folder;                    // for what is captured. With none, nothing is saved
  Patterns patterns;
};

}  // namespace clprobe::launch

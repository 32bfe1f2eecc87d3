#pragma once

#include <compare>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "model/value.hpp"

namespace clprobe {

struct Version {
  int major = 0;
  int minor = 0;

  // As in __OPENCL_VERSION__: 120 is 1.2.
  constexpr Version(int macro = 0) : major{macro / 100}, minor{macro / 10 % 10} {}
  constexpr Version(int major_number, int minor_number)
      : major{major_number}, minor{minor_number} {}
  constexpr int macro() const { return major * 100 + minor * 10; }
  // NOLINTNEXTLINE(modernize-use-nullptr): it takes the 0 of a generated comparison for a pointer.
  auto operator<=>(const Version&) const = default;
};
constexpr Version version(int major, int minor) { return {major, minor}; }
// The first "major.minor" in the text, or 0.0.
Version parse_version(std::string_view text);
std::string version_text(Version number);

struct ClaimMissing : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What a device or platform says about itself, as discovery has read it. Properties go by their
// names in the property tables.
class Claims {
 public:
  explicit Claims(const Fields& info) : info_(&info) {}

  const Value* find(std::string_view property) const { return field(*info_, property); }
  // These two throw ClaimMissing if the driver gave no answer.
  std::uint64_t number(std::string_view property) const;
  std::vector<std::uint64_t> numbers(std::string_view property) const;
  // These treat no answer as "", false and false.
  std::string text(std::string_view property) const;
  bool is_true(std::string_view property) const;
  // Whether the amount is within that limit. No answer rules nothing out.
  bool allows(std::string_view limit, std::uint64_t amount) const;
  // Whether a bit field, a list of names or a string of words holds `name`.
  bool lists(std::string_view property, std::string_view name) const;

  Version api_version() const;
  bool has_extension(std::string_view name) const;
  // An OpenCL C 3.0 feature macro, such as "__opencl_c_fp64".
  bool has_feature(std::string_view name) const;
  bool is_gpu() const;  // and no simulator, which claims to be a CPU too
  bool is_embedded() const;
  bool has_int64() const;
  bool has_fp64() const;

  // Every version of OpenCL C that the compiler takes, in rising order.
  std::vector<Version> c_versions() const;
  // The option that selects the newest of them, or "" if that is the default, 1.x.
  std::string newest_standard() const;

 private:
  const Fields* info_;
};

}  // namespace clprobe

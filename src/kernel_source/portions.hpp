#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clprobe::kernel_source {

// A program with very many kernels is rewritten a few dozen kernels at a time, so that an
// experiment on one does not build them all. Views are as Branches::live() gives them.
class Portions {
 public:
  explicit Portions(std::string_view view);

  // None if the program is small, or if every portion has this kernel.
  std::optional<std::size_t> of(std::string_view kernel) const;
  // Takes the kernels of other portions out of both, and leaves all lines their numbers.
  void cut(std::string& source, std::string& view, std::size_t portion) const;

 private:
  std::map<std::string, std::size_t, std::less<>> by_kernel_;
};

}  // namespace clprobe::kernel_source

#pragma once

#include <string>
#include <vector>

#include "numeric/batch.hpp"
#include "text/strings.hpp"

namespace clprobe::numeric {

// Writes a kernel that chooses among many forms at run time. Loads and stores are what some
// compilers are slowest at, so forms of the same types share theirs in a block. A form that several
// probes use is compiled once.
class Dispatcher {
 public:
  static std::string kernel_name(const std::string& suite) { return "apply_" + suite; }

  void include(const Form& form, const std::string& probe);
  // The kernel's first argument, for a form that was included.
  int choice_of(const Form& form) const;
  // In sections named after the probes, so that each can have the code of its own forms alone.
  std::string code(const std::string& suite) const;

 private:
  struct Branch {
    std::string computing;
    text::Strings probes;
  };
  struct Block {
    std::string loading;
    std::string storing;
    bool uses_long;
    bool is_apart;
    text::Strings probes;
    std::vector<Branch> branches;
  };

  std::size_t block_of(const Form& form) const;
  static std::size_t branch_of(const Form& form, const Block& block);

  std::vector<Block> blocks_;
};

}  // namespace clprobe::numeric

#include "numeric/dispatcher.hpp"

#include <algorithm>
#include <stdexcept>

#include "kernels/numeric.hpp"
#include "text/format.hpp"

namespace clprobe::numeric {
namespace {

constexpr std::size_t choices_per_block = 100;
// Optimisers nest the blocks, and some drivers silently miscompile deeper nesting.
constexpr std::size_t most_blocks = 64;

std::string section(const text::Strings& ids) { return "//@ " + text::join(ids, " ") + "\n"; }

}  // namespace

std::size_t Dispatcher::block_of(const Form& form) const {
  const auto is_same = [&form, loading = form.loading()](const Block& block) {
    return block.loading == loading && block.is_apart == form.is_apart;
  };
  return std::find_if(blocks_.begin(), blocks_.end(), is_same) - blocks_.begin();
}

std::size_t Dispatcher::branch_of(const Form& form, const Block& block) {
  const auto is_same = [computing = form.computing()](const Branch& branch) {
    return branch.computing == computing;
  };
  return std::find_if(block.branches.begin(), block.branches.end(), is_same) -
         block.branches.begin();
}

void Dispatcher::include(const Form& form, const std::string& probe) {
  const auto position = block_of(form);
  if (position == most_blocks) throw std::logic_error("a suite has too many sets of types");
  if (position == blocks_.size()) {
    blocks_.push_back({form.loading(), form.storing(), form.uses_long(), form.is_apart});
  }
  auto& block = blocks_[position];
  const auto branch = branch_of(form, block);
  if (branch == choices_per_block) throw std::logic_error("too many forms have the same types");
  if (branch == block.branches.size()) block.branches.push_back({form.computing()});
  for (auto* ids : {&block.probes, &block.branches[branch].probes}) {
    if (!text::has(*ids, probe)) ids->push_back(probe);
  }
}

int Dispatcher::choice_of(const Form& form) const {
  const auto block = block_of(form);
  return static_cast<int>(block * choices_per_block + branch_of(form, blocks_.at(block)));
}

// Separate ifs, as some compilers turn a long switch into deeper nesting than they can take. They
// stand in a function, as PoCL generates code for a kernel's own body three times.
std::string Dispatcher::code(const std::string& suite) const {
  std::string lines;
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    const auto& block = blocks_[i];
    lines += section(block.probes) + (block.uses_long ? "#ifdef HAS_LONG\n" : "");
    lines += text::format("  if (choice / {} == {}) {{\n{}", choices_per_block, i, block.loading);
    auto choice = i * choices_per_block;
    for (const auto& branch : block.branches) {
      lines += section(branch.probes);
      lines += text::format("    if (choice == {}) {}\n", choice++, branch.computing);
    }
    lines += section(block.probes) + block.storing + (block.uses_long ? "  }\n#endif\n" : "  }\n");
  }
  const auto named = text::replace_all(kernels::numeric::apply.content, "SUITE", suite);
  return text::replace_all(named, "OPERATIONS", lines + "//@ end");
}

}  // namespace clprobe::numeric

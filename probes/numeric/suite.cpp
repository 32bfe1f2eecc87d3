#include "numeric/suite.hpp"

#include <algorithm>
#include <mutex>

#include "kernels/numeric.hpp"
#include "numeric/trial.hpp"

namespace clprobe::probes::numeric {

// Loads and stores are what some compilers are slowest at, so forms of the same types share theirs
// in a block. A form that several probes use is compiled once.
struct Suite::Contents {
  std::vector<std::pair<std::string, std::function<CheckList()>>> probes;

  cl_int choice_of(const Form& form) {
    std::call_once(once_, [&] { gather(); });
    const auto block = block_of(form);
    return static_cast<cl_int>(block * choices_per_block + branch_of(form, blocks_[block]));
  }

  // Separate ifs, as some compilers turn a long switch into deeper nesting than they can take.
  std::string operations() {
    std::call_once(once_, [&] { gather(); });
    std::string code;
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      const auto& block = blocks_[i];
      code += section(block.probes) + (block.uses_long ? "#ifdef HAS_LONG\n" : "");
      code += text::format("  if (choice / {} == {}) {{\n{}", choices_per_block, i, block.loading);
      auto choice = i * choices_per_block;
      for (const auto& branch : block.branches) {
        code += section(branch.probes);
        code += text::format("    if (choice == {}) {}\n", choice++, branch.computing);
      }
      code += section(block.probes) + block.storing + (block.uses_long ? "  }\n#endif\n" : "  }\n");
    }
    return code + "//@ end";
  }

 private:
  static constexpr std::size_t choices_per_block = 100;
  // Optimisers nest the blocks, and some drivers silently miscompile deeper nesting.
  static constexpr std::size_t most_blocks = 64;

  struct Branch {
    std::string computing;
    text::Strings probes;
  };
  struct Block {
    std::string loading;
    std::string storing;
    bool uses_long;
    text::Strings probes;
    std::vector<Branch> branches;
  };

  static std::string section(const text::Strings& ids) {
    return "//@ " + text::join(ids, " ") + "\n";
  }

  std::size_t block_of(const Form& form) const {
    const auto is_same = [loading = form.loading()](const Block& block) {
      return block.loading == loading;
    };
    return std::find_if(blocks_.begin(), blocks_.end(), is_same) - blocks_.begin();
  }

  static std::size_t branch_of(const Form& form, const Block& block) {
    const auto is_same = [computing = form.computing()](const Branch& branch) {
      return branch.computing == computing;
    };
    return std::find_if(block.branches.begin(), block.branches.end(), is_same) -
           block.branches.begin();
  }

  void include(const Form& form, const std::string& id) {
    const auto position = block_of(form);
    if (position == most_blocks) throw std::logic_error("a suite has too many sets of types");
    if (position == blocks_.size())
      blocks_.push_back({form.loading(), form.storing(), form.uses_long()});
    auto& block = blocks_[position];
    const auto branch = branch_of(form, block);
    if (branch == choices_per_block) throw std::logic_error("too many forms have the same types");
    if (branch == block.branches.size()) block.branches.push_back({form.computing()});
    for (auto* ids : {&block.probes, &block.branches[branch].probes}) {
      if (!text::has(*ids, id)) ids->push_back(id);
    }
  }

  void gather() {
    for (const auto& [id, list_checks] : probes) {
      for (const auto& check : list_checks()) include(check.form, id);
    }
  }

  std::once_flag once_;
  std::vector<Block> blocks_;
};

Check constant_check(const std::string& expression, const Type& type, const Answer& answer) {
  return {{.expression = expression, .result = {type}},
          [=](Rig&, const Form&) { return Batch{.answers = {answer}}; }};
}

Suite::Suite(Catalog& catalog, const std::string& name, Feature feature)
    : catalog_(&catalog),
      feature_(std::move(feature)),
      contents_(std::make_shared<Contents>()),
      source_(name, [contents = contents_, extension = feature_.extension] {
        return (extension.empty() ? "" : "#pragma OPENCL EXTENSION " + extension + " : enable\n") +
               text::replace_all(kernels::numeric::apply.content, "OPERATIONS",
                                 contents->operations());
      }) {}

void Suite::add(ProbeInfo info, std::function<CheckList()> list_checks,
                const std::string& error_fact) {
  contents_->probes.emplace_back(info.id, list_checks);
  info.kernel.source = source_;
  info.kernel.name = "apply";
  info.kernel.parts = {info.id};
  info.needs.insert(info.needs.begin(), feature_.needs.begin(), feature_.needs.end());
  if (!feature_.control.empty() && info.id != feature_.control)
    info.after.push_back(feature_.control);
  // For vectors of three and stores of single bytes.
  info.needs.push_back(needs::opencl_c(1, 1));
  const auto severity = info.severity;
  catalog_->add(std::move(info), [contents = contents_, list_checks = std::move(list_checks),
                                  error_fact, severity](Rig& rig) {
    Trial trial(rig);
    for (const auto& [form, make_batch, make_control] : list_checks()) {
      if (form.uses_long() && !rig.claims().has_int64()) continue;
      const auto choice = contents->choice_of(form);
      if (make_control && !trial.passes({form, choice, make_control(rig, form), severity}))
        continue;
      auto batch = make_batch(rig, form);
      const auto weight = batch.is_only_advisable ? Severity::hazard : severity;
      trial.check({form, choice, std::move(batch), weight});
    }
    trial.finish(error_fact);
  });
}

}  // namespace clprobe::probes::numeric

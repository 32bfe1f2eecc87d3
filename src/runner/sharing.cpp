#include "runner/sharing.hpp"

namespace clprobe {

void Sharing::join(std::size_t position) {
  programs_[plan_[position].program].sharers.push_back(position);
}

void Sharing::suspect(std::size_t position) {
  auto& program = programs_[plan_[position].program];
  std::erase(program.sharers, position);
  program.suspects.push_back(position);
  if (program.suspects.size() > 1) program.sharers.clear();
}

void Sharing::convict(std::size_t position) {
  std::erase(programs_[plan_[position].program].suspects, position);
}

BuildSettings Sharing::settings_for(std::size_t position) const {
  BuildSettings build;
  const auto& sharers = programs_[plan_[position].program].sharers;
  if (sharers.size() < 2) return build;
  text::Strings options;
  for (const auto sharer : sharers) {
    const auto& kernel = plan_[sharer].probe->kernel;
    for (auto& part : kernel.all_parts()) {
      if (!text::has(build.shared_parts, part)) build.shared_parts.push_back(std::move(part));
    }
    if (!kernel.own_options.empty() && !text::has(options, kernel.own_options)) {
      options.push_back(kernel.own_options);
    }
  }
  build.shared_options = text::join(options, " ");
  return build;
}

}  // namespace clprobe

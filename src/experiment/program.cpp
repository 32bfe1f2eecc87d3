#include "experiment/program.hpp"

#include "kernel_source/branches.hpp"
#include "launch/keywords.hpp"
#include "os/paths.hpp"

namespace clprobe::experiment {

using kernel_source::Branches;

Program::Program(std::shared_ptr<const launch::TestProgram> original, Replayer& replayer,
                 std::size_t home)
    : original_(std::move(original)),
      home_(home),
      outline_(ask_for_branches(replayer), is_binary() ? "" : original_->options) {
  texts_[{{}, true}] = {original_};
}

// Returns the home device's view.
std::string Program::ask_for_branches(Replayer& replayer) {
  if (is_binary()) return "";
  const auto& source = original_->program.content;
  at_home_ = elsewhere_ = {source, source};
  const Branches branches(source);
  if (branches.count() == 0) return source;

  auto inquiry = *original_;
  inquiry.program = {.content = branches.inquiry()};
  const launch::Data zeros{{element_type<cl_int>()}, branches.count(), {}, {0}};
  const os::TemporaryFolder folder;
  const auto seen = replayer.run(
      {home_}, {.program = std::make_shared<const launch::TestProgram>(std::move(inquiry)),
                .check = launch::KernelTest::Check::capture,
                .launch = {.kernel = Branches::inquiry_kernel,
                           .local = {1},
                           .arguments = {{0, launch::TestArgument::Kind::buffer, zeros}}},
                .folder = folder.path()});
  has_unknown_branches_ = !seen.passed();
  if (has_unknown_branches_) return source;
  std::vector<bool> taken(branches.count());
  if (const auto file = folder.path() + "/0"; os::exists(file)) {
    const auto flags = os::read_file(file, zeros.size());
    for (std::size_t i = 0; i < taken.size(); ++i)
      taken[i] = element_bits(flags, zeros.type.scalar, i) != 0;
  }
  at_home_.view = branches.live(taken);
  elsewhere_.text = branches.portable(taken);
  elsewhere_.view = Branches(elsewhere_.text).live(taken);
  return at_home_.view;
}

std::string Program::line_at(std::string_view file, std::size_t line) const {
  const std::string_view source = at_home_.text;
  const auto tokens = kernel_source::tokens_of(source);
  for (const auto& token : tokens) {
    const auto name = os::file_name(std::string(token.file));
    if (token.line != line ||
        (file.empty() ? name != os::file_name(std::string(tokens.back().file)) : name != file))
      continue;
    const auto rest = source.substr(token.text.data() - source.data());
    return std::string(text::trim(rest.substr(0, rest.find_first_of("\r\n"))));
  }
  return "";
}

Program::Text Program::rewritten(const Rewriting& rewriting, const Source& source) const {
  Text made;
  auto program = *original_;
  auto& content = program.program.content = source.text;
  if (rewriting.nudge != 0) content = nudged(source.text, source.view, outline_, rewriting.nudge);
  if (rewriting.guards) {
    auto guarded = with_guards(source.text, source.view, outline_, *rewriting.guards);
    content = std::move(guarded.source);
    made.guarded = std::move(guarded.kernels);
  }
  if (rewriting.drops_atomics) content = without_atomics(content, outline_);
  if (rewriting.order) content = in_order(content, *rewriting.order);
  if (rewriting != Rewriting()) program.options = text::replace_all(program.options, "-Werror", "");
  if (rewriting.nudge < 0) program.options += " -cl-denorms-are-zero";
  made.program = std::make_shared<const launch::TestProgram>(std::move(program));
  return made;
}

const Program::Text& Program::text(const Rewriting& rewriting, bool is_for_home) {
  const std::lock_guard lock(mutex_);
  is_for_home = is_for_home || at_home_.text == elsewhere_.text;
  auto& known = texts_[{rewriting, is_for_home}];
  if (!known.program) known = rewritten(rewriting, is_for_home ? at_home_ : elsewhere_);
  return known;
}

}  // namespace clprobe::experiment

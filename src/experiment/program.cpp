#include "experiment/program.hpp"

#include <algorithm>

#include "kernel_source/branches.hpp"
#include "launch/keywords.hpp"
#include "os/paths.hpp"
#include "text/format.hpp"

namespace clprobe::experiment {

using kernel_source::Branches;

Program::Program(std::shared_ptr<const launch::TestProgram> original, Replayer& replayer,
                 std::size_t home)
    : original_(std::move(original)),
      home_(home),
      view_(ask_for_branches(replayer)),
      outline_(view_, is_binary() ? "" : original_->all_options()),
      portions_(view_) {
  texts_[{{}, {true, {}}}] = {original_};
  if (!is_spirv()) return;
  for (const auto& unit : original_->units()) modules_.emplace_back(unit.program.content);
}

kernel_source::Traits Program::traits_of(std::string_view kernel) const {
  return is_spirv() ? kernel_source::traits_of(modules_, kernel)
                    : kernel_source::traits_of(outline_, kernel);
}

// Returns the home device's view.
std::string Program::ask_for_branches(Replayer& replayer) {
  if (is_binary()) return "";
  text::Strings views;
  for (const auto& unit : original_->units()) {
    add_unit(unit, replayer);
    views.push_back(at_home_.back().view);
  }
  return text::join(views, "\n");
}

void Program::add_unit(const launch::Unit& unit, Replayer& replayer) {
  const auto& source = unit.program.content;
  auto& at_home = at_home_.emplace_back(Source{source, source});
  auto& elsewhere = elsewhere_.emplace_back(at_home);
  const Branches branches(source);
  if (branches.count() == 0) return;

  launch::TestProgram inquiry{.has_header = original_->has_header,
                              .required = original_->required,
                              .program = {.content = branches.inquiry()},
                              .options = unit.options};
  const launch::Data zeros{{element_type<cl_int>()}, branches.count(), {}, {0}};
  const os::TemporaryFolder folder;
  const auto seen = replayer.run(
      {home_}, {.program = std::make_shared<const launch::TestProgram>(std::move(inquiry)),
                .check = launch::KernelTest::Check::capture,
                .launch = {.kernel = Branches::inquiry_kernel,
                           .local = {1},
                           .arguments = {{0, launch::TestArgument::Kind::buffer, zeros}}},
                .folder = folder.path()});
  has_unknown_branches_ |= !seen.passed();
  if (!seen.passed()) return;
  std::vector<bool> taken(branches.count());
  if (const auto file = folder.path() + "/0"; os::exists(file)) {
    const auto flags = os::read_file(file, zeros.size());
    for (std::size_t i = 0; i < taken.size(); ++i)
      taken[i] = element_bits(flags, zeros.type.scalar, i) != 0;
  }
  at_home.view = branches.live(taken);
  elsewhere.text = branches.portable(taken);
  elsewhere.view = Branches(elsewhere.text).live(taken);
}

std::string Program::line_at(std::string_view file, std::size_t line) const {
  if (at_home_.size() != 1) return "";
  const std::string_view source = at_home_.front().text;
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

std::string Program::rewritten(const Rewriting& rewriting, const Source& source, Text& made) const {
  auto content = source.text;
  if (rewriting.nudge != 0) content = nudged(source.text, source.view, outline_, rewriting.nudge);
  if (rewriting.guards) {
    auto guarded = with_guards(source.text, source.view, outline_, *rewriting.guards);
    // A call from another unit would lack the new argument.
    const auto is_shared = [&](const auto& kernel) {
      return at_home_.size() > 1 &&
             std::count_if(at_home_.begin(), at_home_.end(), [&](const Source& one) {
               return text::contains_word(one.view, kernel.first);
             }) > 1;
    };
    if (std::none_of(guarded.kernels.begin(), guarded.kernels.end(), is_shared)) {
      content = std::move(guarded.source);
      made.guarded.merge(guarded.kernels);
    }
  }
  if (rewriting.drops_atomics) content = without_atomics(content, outline_);
  if (rewriting.has_float_literals) content = kernel_source::with_float_literals(content);
  return rewriting.order ? in_order(content, *rewriting.order) : content;
}

Program::Text Program::rewritten(const Rewriting& rewriting, const Sources& sources) const {
  Text made;
  auto units = original_->units();
  for (std::size_t i = 0; i < units.size(); ++i) {
    auto& [text, options] = units[i];
    if (!is_binary()) text.content = rewritten(rewriting, sources[i], made);
    if (is_spirv() && rewriting.nudge != 0) text.content = nudged(modules_[i], rewriting.nudge);
    if (rewriting == Rewriting()) continue;
    // Each unit has its own helpers, which must not clash.
    if (i > 0 && !is_binary())
      text.content = text::replace_all(text.content, "clprobe_", text::format("clprobe{}_", i));
    options = text::replace_all(options, "-Werror", "");
    if (rewriting.nudge < 0 || rewriting.flushes) options += " -cl-denorms-are-zero";
    if (rewriting.has_float_literals) options += " -cl-single-precision-constant";
  }
  auto program = *original_;
  program.set_units(std::move(units));
  made.program = std::make_shared<const launch::TestProgram>(std::move(program));
  return made;
}

const Program::Sources& Program::sources_of(const Part& part) {
  const auto& [is_for_home, portion] = part;
  const auto& whole = is_for_home ? at_home_ : elsewhere_;
  if (!portion) return whole;
  const auto [known, is_new] = cut_.try_emplace(part, whole);
  for (auto& [text, view] : known->second) {
    if (is_new) portions_.cut(text, view, *portion);
  }
  return known->second;
}

const Program::Text& Program::text(const Rewriting& rewriting, bool is_for_home,
                                   std::string_view kernel) {
  const std::lock_guard lock(mutex_);
  const Part part{is_for_home || at_home_ == elsewhere_, portions_.of(kernel)};
  auto& known = texts_[{rewriting, part}];
  if (!known.program) known = rewritten(rewriting, sources_of(part));
  return known;
}

}  // namespace clprobe::experiment

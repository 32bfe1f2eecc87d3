#include "probe/source.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>

#include "text/format.hpp"

namespace clprobe {
namespace {

constexpr std::string_view marker = "//@";

struct Piece {
  std::string kernel;     // that it belongs to, if any
  text::Strings section;  // the names of the section that it stands in, if any
  std::string text;
};

bool starts_kernel(std::string_view line) {
  return line.starts_with("kernel ") || line.starts_with("__kernel ");
}

// The word after the first "void", which may be on a later line because of attributes.
std::string kernel_name(std::string_view from_start) {
  const auto after_void = from_start.substr(from_start.find("void ") + 5);
  return std::string(text::trim(after_void.substr(0, after_void.find('('))));
}

// Makes each case a section under an `if`. Numbers start again in each function, since some drivers
// go wrong in a long chain of cases.
std::string with_choices(std::string_view source, std::map<std::string, int>& choices) {
  constexpr std::string_view case_marker = "//@ case ";
  std::string result;
  std::string closing;  // of the case that is open
  int next = 0;
  for (const auto line : text::lines(source)) {
    const auto bare = text::trim(line);
    if (bare.starts_with(marker)) result += std::exchange(closing, "");
    if (line == "}") next = 0;
    if (!bare.starts_with(case_marker)) {
      result.append(closing.empty() || bare.empty() ? "" : "  ").append(line) += '\n';
      continue;
    }
    const std::string name(bare.substr(case_marker.size()));
    // A brace at the start of a line would end the kernel.
    const std::string indent(std::max<std::size_t>(line.find('/'), 1), ' ');
    const auto [entry, is_new] = choices.try_emplace(name, next);
    if (is_new) ++next;
    if (entry->second >= next) throw std::logic_error("two functions have the case " + name);
    result += text::format("//@ {}\n{}if (choice == {}) {{\n", name, indent, entry->second);
    closing = text::format("{}}}\n", indent);
  }
  return result;
}

std::vector<Piece> cut(std::string_view source) {
  std::vector<Piece> pieces;
  Piece current;
  std::string comment;  // held back, because it belongs to a kernel if one follows
  const auto finish_piece = [&] {
    if (!current.text.empty()) pieces.push_back(current);
    current.text.clear();
  };
  for (const auto line : text::lines(source)) {
    const auto bare = text::trim(line);
    if (bare.starts_with(marker)) {
      current.text += std::exchange(comment, "");
      finish_piece();
      current.section = text::words(bare.substr(marker.size()));
      if (text::has(current.section, "end")) current.section.clear();
    } else if (line.starts_with("//")) {
      comment.append(line).append("\n");
    } else {
      if (starts_kernel(line)) {
        finish_piece();
        current.kernel = kernel_name(source.substr(line.data() - source.data()));
      }
      current.text.append(std::exchange(comment, "")).append(line).append("\n");
      if (!current.kernel.empty() &&
          (line == "}" || (starts_kernel(line) && line.ends_with('}')))) {
        finish_piece();
        current.kernel.clear();
      }
    }
  }
  current.text += comment;
  finish_piece();
  return pieces;
}

// Closes the gaps that dropped pieces leave.
void append_piece(std::string& result, std::string_view piece) {
  while (piece.starts_with('\n') && (result.empty() || result.ends_with("\n\n"))) {
    piece.remove_prefix(1);
  }
  result += piece;
}

}  // namespace

struct Source::State {
  std::string name;
  std::function<std::string()> write;
  bool is_verbatim = false;
  std::once_flag once;
  std::string text;
  std::vector<Piece> pieces;
  std::map<std::string, int> choices;
};

Source::Source(const text::EmbeddedFile& file)
    : Source(std::string(file.name), [content = file.content] { return std::string(content); }) {}

Source::Source(std::string name, std::function<std::string()> write)
    : state_(std::make_shared<State>()) {
  state_->name = std::move(name);
  state_->write = std::move(write);
}

Source Source::verbatim(std::string name, std::string content) {
  Source source(std::move(name), [content = std::move(content)] { return content; });
  source.state_->is_verbatim = true;
  return source;
}

Source Source::of_parts(std::string name, const Replacements& parts) {
  Source source(std::move(name), [] { return ""; });
  for (const auto& [part, text] : parts) source.written().pieces.push_back({"", {part}, text});
  return source;
}

Source Source::replacing(const Replacements& replacements) const {
  auto new_name = name();
  for (const auto& [from, to] : replacements) new_name += " " + from + "=" + to;
  return {new_name, [original = *this, replacements] {
            auto result = original.written().text;
            for (const auto& [from, to] : replacements)
              result = text::replace_all(result, from, to);
            return result;
          }};
}

Source Source::joined(std::string name, std::vector<Source> pieces) {
  return {std::move(name), [pieces = std::move(pieces)] {
            std::string result;
            for (const auto& piece : pieces) result += piece.written().text + "\n";
            return result;
          }};
}

Source::State& Source::written() const {
  std::call_once(state_->once, [&] {
    state_->text = state_->write();
    if (!state_->is_verbatim) state_->pieces = cut(with_choices(state_->text, state_->choices));
  });
  return *state_;
}

const std::string& Source::name() const { return state_->name; }

std::string Source::whole() const {
  if (state_->is_verbatim) return written().text;
  std::string result;
  for (const auto& piece : written().pieces) append_piece(result, piece.text);
  return result;
}

std::string Source::with_parts(const text::Strings& parts) const {
  if (state_->is_verbatim) return whole();
  const auto wanted = [&](const std::string& part) { return text::has(parts, part); };
  std::string result;
  for (const auto& piece : written().pieces) {
    if ((piece.kernel.empty() || wanted(piece.kernel)) &&
        (piece.section.empty() ||
         std::any_of(piece.section.begin(), piece.section.end(), wanted))) {
      append_piece(result, piece.text);
    }
  }
  while (result.ends_with("\n\n")) result.pop_back();
  return result;
}

int Source::choice_of(const text::Strings& sections) const {
  const auto& choices = written().choices;
  for (const auto& section : sections) {
    if (choices.contains(section)) return choices.at(section);
  }
  throw std::logic_error("the probe has no case");
}

}  // namespace clprobe

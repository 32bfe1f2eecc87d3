#include "kernel_source/access_checks.hpp"

#include "text/format.hpp"
#include "text/strings.hpp"

namespace clprobe::kernel_source {
namespace {

// An address may lie past the end, unless an atomic goes there.
bool is_only_addressed(const Code& code, std::size_t name) {
  auto before = name - 1;
  while (code[before] == "(") --before;
  if (code[before] != "&" || code.marks_at(before - 1).starts_with("&&")) return false;
  if (code[before - 1] != ")" && code.ends_operand(before - 1)) return false;
  return before + 1 != name || code[before - 1] != "(" ||
         !is_word_among(code[before - 2], "atom_* atomic_*");
}

// `next` follows the last subscript.
Site::Use use_of(const Code& code, std::size_t name, std::size_t next) {
  const auto is_step = [](const std::string& marks) {
    return marks.starts_with("++") || marks.starts_with("--");
  };
  const auto after = code.marks_at(next);
  if (is_step(after) || is_step(code.marks_at(name - 2))) return Site::Use::update;
  for (const auto* mark : {"+=", "-=", "*=", "/=", "^="}) {
    if (after.starts_with(mark)) return Site::Use::update;
  }
  for (const auto* mark : {"|=", "&=", "%=", "<<=", ">>="}) {
    if (after.starts_with(mark)) return Site::Use::write;
  }
  if (code[next] != "=") return Site::Use::read;
  const auto length = next - name;
  const bool adds_to_itself = code.text(next + 1, next + 1 + length) == code.text(name, next) &&
                              (code[next + 1 + length] == "+" || code[next + 1 + length] == "-");
  return adds_to_itself ? Site::Use::update : Site::Use::write;
}

// Whether a second evaluation of the subscripts changes nothing.
bool is_pure(const Code& code, std::size_t start, std::size_t end) {
  for (auto i = start; i < end; ++i) {
    const auto marks = code.marks_at(i);
    if (marks.starts_with("++") || marks.starts_with("--") || code[i] == "=" ||
        (code.is_word(i) && code[i + 1] == "(" &&
         !is_word_among(code[i], "get_* min max clamp mad24 mul24 convert_*")))
      return false;
  }
  return true;
}

const Region* region_named(const Regions& regions, const Code& code, std::size_t name) {
  const auto found = regions.find(code[name].text);
  const bool is_member = code[name - 1] == "." || code[name - 1] == "->";
  return found == regions.end() || found->second.declared_at >= name || is_member ? nullptr
                                                                                  : &found->second;
}

std::string note_of(const std::string& element, std::size_t site) {
  return text::format(
      "clprobe_note(clprobe_log, &clprobe_entries, {}, {}, (size_t)&({}), clprobe_barriers), ",
      GuardedKernel::log_entries, site, element);
}

Site site_at(const Code& code, std::size_t name, Site::Use use) {
  return {std::string(code[name].text), std::string(code[name].file), code[name].line, use};
}

}  // namespace

std::string AccessChecks::add_site(Site site) const {
  kernel.sites.push_back(std::move(site));
  return text::format("clprobe_control + {}", kernel.word_of_site(kernel.sites.size() - 1));
}

bool AccessChecks::check_index(std::size_t name) const {
  const auto closing = code.partner(name + 1);
  const auto* region = code[name + 1] == "[" ? region_named(regions, code, name) : nullptr;
  if (region == nullptr || region->dimensions == 0 || closing <= name + 2 ||
      is_only_addressed(code, name))
    return false;
  auto next = name + 1;
  std::size_t dimensions = 0;
  for (; code[next] == "["; next = code.partner(next) + 1) ++dimensions;
  const bool is_logged = logs && region->is_shared && dimensions == region->dimensions &&
                         code[next] != "." && code[next] != "->" && is_pure(code, name, next);
  if (dimensions < region->dimensions || (region->size.empty() && !is_logged)) return false;
  auto site = site_at(code, name, use_of(code, name, next));
  site.is_local = region->is_local;
  site.argument = region->argument;
  const auto words = add_site(std::move(site));
  std::string opening = "(";
  std::string ending = ")";
  if (is_logged) opening += note_of(code.text(name, next), kernel.sites.size());
  if (!region->size.empty()) {
    opening.insert(0, "clprobe_index(");
    ending += text::format(", sizeof(*{0}), (size_t){0} - {1}, {2}, {3}, {4})", code[name].text,
                           region->start, region->size, region->slack, words);
  }
  rewriter.insert_after(code[name + 1], opening);
  rewriter.insert_before(code[closing], ending);
  return is_logged;
}

void AccessChecks::log_update(std::size_t start) const {
  const auto& before = code[start - 1];
  const bool starts_statement = before == ";" || before == "{" || before == "}" ||
                                before == "else" ||
                                (before == ")" && !code.ends_operand(start - 1));
  if (!logs || !starts_statement) return;
  const auto first =
      code.marks_at(start).starts_with("++") || code.marks_at(start).starts_with("--") ? start + 2
                                                                                       : start;
  const bool is_bracketed = code[first] == "(" && code[first + 1] == "*" && code[first + 3] == ")";
  const auto name = is_bracketed ? first + 2 : code[first] == "*" ? first + 1 : first;
  const auto* region = region_named(regions, code, name);
  if (region == nullptr || !region->is_shared) return;
  auto next = name + (is_bracketed ? 2 : 1);
  bool has_member = false;
  for (; code[next] == "[" || code[next] == "." || code[next] == "->";
       next = code.partner(next) + 1) {
    if (code[next] == "[") continue;
    has_member = true;
    // A lane of a vector has no address.
    if (is_word_among(code[++next],
                      "x y z w r g b a s? s?? xy xz yz zw xyz xyzw rgb lo hi even odd"))
      return;
  }
  // "*p++" moves the pointer.
  const bool is_pointed_to = name != first && (is_bracketed || code[next] != code[next + 1].text);
  if (!(has_member || is_pointed_to || region->dimensions == 0) || !is_pure(code, name, next) ||
      use_of(code, first, next) != Site::Use::update)
    return;
  auto site = site_at(code, name, Site::Use::update);
  site.is_local = region->is_local;
  site.argument = region->argument;
  add_site(std::move(site));
  rewriter.insert_before(code[start], note_of(code.text(first, next), kernel.sites.size()));
}

// As in "p[i]", "p->x", "*p", "*(p + i)" and "*(global int*)(p + i)".
void AccessChecks::check_pointer(std::size_t start) const {
  const auto type_at = [&](std::size_t name) {
    const auto* region = region_named(regions, code, name);
    return region != nullptr ? region->pointer_type : "";
  };
  const auto check = [&](std::size_t first, std::size_t last, std::size_t name,
                         const std::string& type, bool is_element) {
    if (type.empty() || is_only_addressed(code, start)) return;
    const auto words = add_site(site_at(code, name, use_of(code, start, last + 1)));
    rewriter.wrap(code[first], code[last],
                  text::format("({}({})clprobe_pointer({}", is_element ? "*" : "", type,
                               is_element ? "&" : ""),
                  text::format(", clprobe_buffers, {}, {}))", kernel.buffers, words));
  };
  if (code[start + 1] == "[") check(start, code.partner(start + 1), start, type_at(start), true);
  if (code[start + 1] == "->") check(start, start, start, type_at(start), false);
  if (code[start] != "*" || code.ends_operand(start - 1)) return;
  const auto first = start + 1;
  auto last = code.partner(first);
  auto name = code[first] == "(" ? first + 1 : first;
  auto type = type_at(name);
  if (code[first] == "(" && code[last - 1] == "*" &&
      has_keyword(outline, code, first, last, "global __global")) {
    type = code.text(first + 1, last);
    last = code.partner(last + 1);
    while (name < last && type_at(name).empty()) ++name;
  }
  const auto after = code.marks_at(last + 1);
  if (code.is_word(name) && !text::matches_any({"[*", "(*", ".*", "->*", "++*", "--*"}, after))
    check(first, last, name, type, false);
}

}  // namespace clprobe::kernel_source

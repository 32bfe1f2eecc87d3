#include "repro/trace_slice.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "text/strings.hpp"

namespace clprobe {
namespace {

using namespace trace;
using Iterator = Trace::const_iterator;

template <class Kind>
bool is(const Step& step) {
  return std::holds_alternative<Kind>(step);
}

bool is_expectation(const Step& step) {
  const auto* call = std::get_if<Call>(&step);
  return is<ExpectValues>(step) ||
         (call != nullptr && text::lower(call->function).starts_with("expect"));
}

bool is_given_platform(const Step& step) {
  const auto* declared = std::get_if<Declare>(&step);
  return declared != nullptr && declared->form == Declare::Form::given &&
         declared->stem == "platform";
}

// Roughly the length in print. One that C cannot express is the last choice.
std::size_t weight(const Trace& steps) {
  std::size_t total = 0;
  for (const auto& step : steps) {
    total += is<Untraceable>(step) ? std::size_t{1} << 30U : 64;
    if (const auto* declared = std::get_if<Declare>(&step)) total += declared->bytes.size();
  }
  return total;
}

// Reads up to the end of the present case. `ended` tells whether that came, or the trace stopped.
Trace without_other_cases(Iterator& at, Iterator end, bool keep_one, bool& ended) {
  Trace kept;
  Trace shortest;
  std::size_t shortest_position = 0;
  for (ended = false; at != end && !ended;) {
    const auto& step = *at++;
    ended = is<EndCase>(step);
    if (!ended) kept.push_back(step);
    if (!is<BeginCase>(step)) continue;

    bool inner_ended = false;
    auto inner = without_other_cases(at, end, keep_one, inner_ended);
    if (!inner_ended) {
      kept.insert(kept.end(), inner.begin(), inner.end());
      continue;
    }
    inner.insert(inner.begin(), step);
    kept.pop_back();
    if (keep_one && std::any_of(inner.begin(), inner.end(), is_expectation) &&
        (shortest.empty() || weight(inner) < weight(shortest))) {
      shortest = std::move(inner);
      shortest_position = kept.size();
    }
  }
  kept.insert(kept.begin() + static_cast<std::ptrdiff_t>(shortest_position), shortest.begin(),
              shortest.end());
  return kept;
}

// A thread of the driver's can crash on a command before the call that enqueued it has returned.
// A program that ended with that call would often be gone before the crash.
void await_last_command(Trace& steps) {
  const auto calls = [](const Step& step, std::string_view prefix) {
    const auto* call = std::get_if<Call>(&step);
    return call != nullptr && call->function.starts_with(prefix);
  };
  const bool may_wait_for_ever = std::any_of(steps.begin(), steps.end(), [&](const Step& step) {
    return calls(step, "clCreateUserEvent");
  });
  if (steps.empty() || may_wait_for_ever || !calls(steps.back(), "clEnqueue")) return;
  const auto queue = std::get<Call>(steps.back()).arguments.front();
  steps.emplace_back(Call{"clFinish", {queue}, Call::Errors::returned});
}

// With the comments above them.
std::string without_unused_macros(std::string_view source) {
  const auto lines = text::lines(source);
  text::Strings paragraphs{""};  // each a line, with its comments and continuations
  for (const auto line : lines) {
    paragraphs.back().append(line) += '\n';
    if (!line.starts_with("//") && !line.ends_with('\\')) paragraphs.emplace_back();
  }
  for (auto paragraph = paragraphs.rbegin(); paragraph != paragraphs.rend(); ++paragraph) {
    const auto start = ("\n" + *paragraph).find("\n#define ");
    if (start == std::string::npos) continue;
    auto definition = std::exchange(*paragraph, "");
    const auto rest = std::string_view(definition).substr(definition.find(' ', start) + 1);
    if (text::contains_word(text::join(paragraphs, ""), rest.substr(0, rest.find_first_of(" (\n"))))
      *paragraph = std::move(definition);
  }
  return text::join(paragraphs, "");
}

// Unless the text itself is what is tested, or may make the names of macros by pasting.
void trim_sources(Trace& steps, const Result& result) {
  if (text::has({"build", "binary", "extensions", "file"}, area_of(result.id))) return;
  for (auto& step : steps) {
    auto* source = std::get_if<Declare>(&step);
    if (source == nullptr || source->stem != "source" || !source->bytes.ends_with('\0') ||
        text::contains(source->bytes, "##"))
      continue;
    source->bytes.pop_back();
    source->bytes = without_unused_macros(source->bytes) + '\0';
    source->count = source->bytes.size();
  }
}

// Walks backwards, so that it knows what later steps use.
class Pruner {
 public:
  Pruner(const Trace& steps, const Result& result)
      : keep_cleanup_(result.step == "release" || result.step == "exit") {
    for (const auto& step : steps) {
      if (const auto* declared = std::get_if<Declare>(&step))
        declarations_[declared->id] = declared;
    }
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
      if ((kept_.empty() && result.failed()) || matters(*step)) keep(*step);
    }
    std::reverse(kept_.begin(), kept_.end());
  }
  Trace take() { return std::move(kept_); }

 private:
  void keep(const Step& step) {
    for_each_operand(step, [&](const Operand& operand) { used_.insert(operand.variable); });
    if (const auto* call = std::get_if<Call>(&step)) used_.insert({call->result, call->status});
    used_.erase(no_variable);
    kept_.push_back(step);
  }

  // Whether a query could write through the operand to something that is used later.
  bool is_used_output(const Operand& operand) const {
    const auto found = declarations_.find(operand.variable);
    if (found == declarations_.end()) return false;
    const auto& declared = *found->second;
    const bool is_single =
        declared.form == Declare::Form::given || declared.form == Declare::Form::scalar;
    if (is_single && operand.text == "$") return false;
    return used_.contains(declared.id) ||
           std::any_of(declared.items.begin(), declared.items.end(),
                       [&](const Operand& item) { return is_used_output(item); });
  }

  bool matters(const Step& step) const {
    if (const auto* declared = std::get_if<Declare>(&step)) return used_.contains(declared->id);
    const auto* call = std::get_if<Call>(&step);
    if (call == nullptr) return true;
    if (call->is_cleanup) return keep_cleanup_;
    if (call->function == "clFinish" && kept_.empty()) return false;
    return !call->function.starts_with("clGet") || used_.contains(call->status) ||
           std::any_of(call->arguments.begin(), call->arguments.end(),
                       [&](const Operand& operand) { return is_used_output(operand); });
  }

  bool keep_cleanup_;
  std::map<VariableId, const Declare*> declarations_;
  std::set<VariableId> used_;
  Trace kept_;
};

}  // namespace

void for_each_operand(const Step& step, const std::function<void(const Operand&)>& visit) {
  if (const auto* declared = std::get_if<Declare>(&step)) {
    std::for_each(declared->items.begin(), declared->items.end(), visit);
  } else if (const auto* call = std::get_if<Call>(&step)) {
    std::for_each(call->arguments.begin(), call->arguments.end(), visit);
  } else if (const auto* store = std::get_if<Store>(&step)) {
    visit(store->target);
  } else if (const auto* expectation = std::get_if<ExpectValues>(&step)) {
    visit(expectation->values);
  }
}

Trace essential_steps(const Trace& whole, const Result& result) {
  // A reproducer finds the device in its own way.
  auto at = std::find_if(whole.begin(), whole.end(), is_given_platform);
  bool ended = false;
  auto steps =
      without_other_cases(at, std::find_if(at, whole.end(), is<Failed>), !result.failed(), ended);
  if (result.outcome == Outcome::crashed) await_last_command(steps);
  trim_sources(steps, result);
  return Pruner(steps, result).take();
}

}  // namespace clprobe

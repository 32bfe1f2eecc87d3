#include "experiment/build_errors.hpp"

#include <algorithm>

#include "kernel_source/features.hpp"
#include "os/paths.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"

namespace clprobe::experiment {
namespace {

using kernel_source::Definition;
using kernel_source::Definitions;

bool has_any_of(const std::string& message, std::initializer_list<std::string_view> phrases) {
  return std::any_of(phrases.begin(), phrases.end(), [lowered = text::lower(message)](auto phrase) {
    return text::contains(lowered, phrase);
  });
}

bool is_only_declared(const Definition* one) {
  return one->kind == Definition::Kind::declaration && one->mentions("(");
}

// By a linker, which misses them.
Definitions functions_named_in(const std::string& log, const Program& program) {
  std::string words;
  for (const auto line : text::lines(log)) {
    // The names may follow on lines of their own.
    if (!words.empty() || has_any_of(std::string(line), {"undefined", "unresolved", "cannot find",
                                                         "unimplemented", "not found"}))
      words += text::without_overloads(line) + " ";
  }
  std::replace_if(words.begin(), words.end(), std::not_fn(text::is_in_name), ' ');
  Definitions all;
  for (const auto& word : text::words(words)) {
    for (const auto* one : program.outline().named(word)) {
      if (one->mentions("(") && !one->names.empty() && one->names.front() == word)
        all.push_back(one);
    }
  }
  return all;
}

bool may_be_unportable(const BuildError& error, const Program& program, const Definitions& missed,
                       const Claims& claims, Version version) {
  // What OpenCL C forbids or leaves optional, and some compilers let through.
  if (has_any_of(error.message,
                 {"recurs", "pointer to function", "pointers to function", "function pointer",
                  "address of function", "indirect call", "variadic", "variable length",
                  "variable-length", "bit-field", "flexible array", "kernel parameter",
                  "kernel argument", "irreducible", "address space", "file not found",
                  "storage class", "redefinition", "conflicting types"}))
    return true;
  if (!missed.empty() || program.has_unknown_text() || !offers(claims, version)) return true;
  const auto is_unportable = [&](const Definition* one) {
    const auto features = kernel_source::features_in(one->tokens);
    return std::any_of(one->tokens.begin(), one->tokens.end(), kernel_source::is_compilers_own) ||
           std::any_of(features.begin(), features.end(), [&](const std::string& feature) {
             return !kernel_source::claims_feature(claims, feature);
           });
  };
  const auto used = program.outline().used_by("");
  return std::any_of(used.begin(), used.end(), is_unportable);
}

// The feature that would bring an overload which the error names.
std::string missing_overload(const BuildError& error, std::string_view source,
                             const Claims& claims) {
  const auto tokens = kernel_source::tokens_of(source);
  for (const auto& word : kernel_source::tokens_of(error.words)) {
    for (const auto& feature : kernel_source::features_overloading(word, tokens)) {
      if (!kernel_source::claims_feature(claims, feature)) return feature;
    }
  }
  return "";
}

}  // namespace

BuildError::BuildError(const Observation& seen)
    : message(seen.failure ? seen.failure->message : ""), position(place_in(message)) {
  message = message.substr(0, message.find("; did you mean"));
  // Without positions, which hold file names. PoCL renames the built-in functions.
  words = text::replace_all(text::without_overloads(text::signature(message)), "_cl_", "");
  std::replace_if(words.begin(), words.end(), std::not_fn(text::is_in_name), ' ');
  // English has words such as "all" and "length" too, so only what is quoted counts.
  const auto pieces = text::split(message, '\'');
  for (std::size_t i = 1; i < pieces.size(); i += 2)
    quoted += text::replace_all(text::without_overloads(pieces[i]), "_cl_", "") + " ";
}

std::pair<std::string, std::size_t> BuildError::place_in(const std::string& message) {
  const auto position = text::position_in(message);
  const auto end = position.find_first_of(":(");
  const auto numbers = text::numbers_in(end == std::string::npos ? "" : position.substr(end));
  return {os::file_name(position.substr(0, end)), numbers.empty() ? 0 : numbers.front()};
}

std::string BuildError::feature_unclaimed_by(const Claims& claims) const {
  for (const auto& feature : kernel_source::features_in(kernel_source::tokens_of(words))) {
    if (!kernel_source::claims_feature(claims, feature)) return feature;
  }
  return "";
}

// -cl-std has no value for OpenCL C 1.0.
std::vector<Version> selectable_versions(const Claims& claims) {
  auto versions = claims.c_versions();
  std::erase(versions, version(1, 0));
  return versions;
}

bool offers(const Claims& claims, Version wanted) {
  const auto versions = selectable_versions(claims);
  return std::find(versions.begin(), versions.end(), wanted) != versions.end();
}

std::string quoted_line(const BuildError& error, const Program& program) {
  const auto& [file, line] = error.position;
  const auto text = line > 0 ? program.line_at(file, line) : "";
  return text.empty() ? "" : text::format("{:>4} | {}\n", line, text);
}

void read_error(const BuildError& error, const Program& program, const Claims& claims,
                BuildEvidence& evidence) {
  evidence.is_at_source_line = !quoted_line(error, program).empty();
  evidence.lacks_header = has_any_of(error.message, {"file not found", "cannot open"});
  const auto quoted = kernel_source::tokens_of(error.quoted);
  evidence.names_built_in = std::any_of(quoted.begin(), quoted.end(), kernel_source::is_built_in);
  evidence.missing_feature = error.feature_unclaimed_by(claims);
  const auto status = evidence.replay.failure.value().status;
  evidence.names_limit =
      status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY ||
      has_any_of(error.message, {"too much", "exceed", "out of memory", "out of resources",
                                 "not enough", "insufficient", "too large"});
  const auto functions =
      error.position.second == 0 ? functions_named_in(evidence.replay.log, program) : Definitions();
  for (const auto* one : functions) {
    const auto all = program.outline().named(one->names.front());
    const kernel_source::Token name{kernel_source::Token::Kind::word, one->names.front()};
    if (std::all_of(all.begin(), all.end(), is_only_declared) && !program.has_unknown_text() &&
        !kernel_source::is_built_in(name))
      evidence.undefined_function = name.text;
  }
  evidence.may_be_unportable =
      may_be_unportable(error, program, functions, claims, evidence.version);
  if (!claims.has_int64()) {
    const auto tokens = kernel_source::tokens_of(program.view());
    evidence.may_be_unportable |= std::any_of(tokens.begin(), tokens.end(), kernel_source::is_long);
  }
  for (const auto& word : kernel_source::tokens_of(error.words))
    evidence.may_be_unportable |= kernel_source::first_version_of(word) > evidence.version;
}

// An error may name a feature by chance, as it does the type in a wrong call.
void weigh_missing_feature(const BuildError& error, std::string_view source, const Claims& claims,
                           BuildEvidence& evidence) {
  const bool is_accepted = !evidence.drivers_that(BuildEvidence::Opinion::Answer::accepts).empty();
  if (!is_accepted && !evidence.drivers_that(BuildEvidence::Opinion::Answer::objects).empty())
    evidence.missing_feature.clear();
  if (is_accepted && evidence.missing_feature.empty())
    evidence.missing_feature = missing_overload(error, source, claims);
  if (!is_accepted || evidence.version < version(3, 0) || !evidence.missing_feature.empty()) return;
  // These two have no word of their own.
  const auto* feature = has_any_of(error.message, {"program scope", "static local"})
                            ? "__opencl_c_program_scope_global_variables"
                        : has_any_of(error.message, {"address space"})
                            ? "__opencl_c_generic_address_space"
                            : nullptr;
  if (feature != nullptr && !kernel_source::claims_feature(claims, feature))
    evidence.missing_feature = feature;
}

}  // namespace clprobe::experiment

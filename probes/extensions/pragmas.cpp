// The directive that enables an extension, and the choice of language that it must survive.
#include "extensions/parts.hpp"
#include "kernels/build.hpp"
#include "kernels/extensions.hpp"

namespace clprobe::probes::extending {
namespace {

constexpr const char* directives = "preprocessor-directives-for-optional-extensions";

std::string enabling(std::string_view name) {
  return text::format("#pragma OPENCL EXTENSION {} : enable\n", name);
}

std::string enabling_all_advertised(const Claims& claims) {
  std::string lines;
  for (const auto& name : text::words(claims.text("CL_DEVICE_EXTENSIONS"))) {
    if (is_identifier(name)) lines += enabling(name);
  }
  if (lines.empty()) Fixture::skip("the device advertises no extension");
  return lines;
}

// A compiler need not know the extensions that only the host uses, so it may warn of those.
void pragmas_are_silent(Fixture& test) {
  const auto claims = test.claims();
  const auto extensions = advertised_for(claims, newest_language(claims));
  if (extensions.empty()) Fixture::skip("the device advertises no extension of the language");
  std::string lines;
  for (const auto& extension : extensions) lines += enabling(extension.name);
  const auto program = test.program_from(lines + test.source(), Caching::defeated);
  expect_builds(test, program, claims.newest_standard(), "the pragma of an advertised extension");

  test.judge_as(Severity::hazard);
  const auto log = test.build_log(program);
  text::Strings warned;
  std::size_t first_line = 0;
  for (std::size_t i = 0; i < extensions.size(); ++i) {
    if (!objection_to(log.view(), extensions[i].name, i + 1)) continue;
    if (warned.empty()) first_line = i + 1;
    warned.push_back(extensions[i].name);
  }
  if (warned.empty()) return;
  expect_no_objection(test, program, warned.front(),
                      "the pragma of the advertised " + listed(warned), first_line);
}

void all_are_enabled(Fixture& test) {
  expect_builds(test, test.program_from(enabling_all_advertised(test.claims()) + test.source()), "",
                "a source that enables every advertised extension");
}

void all_are_disabled(Fixture& test) {
  check_build(test, "", [&](const Program& program) { test.kernel(program, "report"); });
}

// The specification asks for an error. A warning tells a reader as much.
void unknown_is_pointed_out(Fixture& test) {
  test.shared_or_alone([&] {
    auto program = test.shared_program();
    if (!program) {
      program = test.program_from(test.source(), Caching::defeated);
      const auto status = test.try_build(*program, "");
      if (!status.ok()) return test.expect_refused(status, "the pragma");
    }
    const std::string name = "cl_khr_no_such_extension";
    const auto source = test.source();
    const auto log = test.build_log(*program);
    const auto objection =
        objection_to(log.view(), name, text::lines(source.substr(0, source.find(name))).size());
    test.phrase_next("enabling an extension that does not exist draws neither error nor warning");
    test.expect_text(log, {objection ? objection->mark : name}, "the build log");
  });
}

KernelSpec with_pragma(const std::string& section) {
  return {.source = kernels::extensions::pragmas,
          .name = "report",
          .parts = {section},
          .caching = Caching::defeated};
}

// Something that the device advertises, and the parts of all_uses() that need it.
struct Offer {
  std::string name;
  std::string macro;
  text::Strings parts;
  std::string home;  // the option with which its own probes are built
};

std::vector<Offer> offers_for(const Claims& claims, Version language) {
  std::vector<Offer> offers;
  if (needs::images().is_met(claims))
    offers.push_back({"image support", "__IMAGE_SUPPORT__", {"core_images"}, ""});
  for (const auto& extension : advertised_for(claims, language)) {
    const auto home = extension.belongs_to_default_language() ? "" : claims.newest_standard();
    if (home == standard_option(language)) continue;
    offers.push_back({extension.name, extension.name, parts_using(extension.name, claims), home});
  }
  return offers;
}

std::string using_each(const std::vector<Offer>& offers) {
  std::string guards;
  text::Strings parts;
  for (const auto& offer : offers) {
    guards += text::format("#ifndef {0}\n#error \"{0} is not defined\"\n#endif\n", offer.macro);
    parts.insert(parts.end(), offer.parts.begin(), offer.parts.end());
  }
  return guards + all_uses().with_parts(parts) + std::string(kernels::build::plain.content);
}

bool builds_and_says_so(Fixture& test, const std::string& source, const std::string& option) {
  const auto program = test.program_from(source);
  if (!test.try_build(program, option).ok()) return false;
  expect_build_status(test, program, NAMED(CL_BUILD_SUCCESS), "after a build");
  return true;
}

void blame_the_language(Fixture& test, const Offer& offer, const std::string& option) {
  const auto source = using_each({offer});
  if (builds_and_says_so(test, source, option)) return;
  // That is the finding of another probe.
  if (!builds_and_says_so(test, source, offer.home))
    Fixture::skip("no extension works in any language");
  // The specification does not say how old a language a recent extension has to serve.
  if (!offer.home.empty()) test.judge_as(Severity::hazard);
  test.phrase_next(text::format("the advertised {} works {}, but not with {}", offer.name,
                                offer.home.empty() ? "by default" : "with " + offer.home, option));
  expect_builds(test, test.program_from(source), option, "the build");
}

void extensions_survive(Fixture& test, Version language) {
  const auto option = standard_option(language);
  const auto offers = offers_for(test.claims(), language);
  if (offers.empty()) Fixture::skip("the device advertises no extension of this language");
  bool all_build = false;
  test.in_case("all extensions together",
               [&] { all_build = builds_and_says_so(test, using_each(offers), option); });
  if (all_build) return;
  for (const auto& offer : offers) {
    test.in_case(offer.name, [&] { blame_the_language(test, offer, option); });
  }
}

}  // namespace

void add_pragmas(Catalog& catalog) {
  const auto add = [&](ProbeInfo info, void (*body)(Fixture&)) {
    info.spec = spec::c(directives);
    if (!info.kernel.source) info.kernel = {kernels::build::plain};
    info.family = info.id;
    catalog.add(std::move(info), body);
  };
  add({.id = "extensions.pragma.silent",
       .summary = "the pragma of each advertised extension of the language is accepted silently",
       .advice = "Leave out those pragmas, or build with -w and without -Werror."},
      pragmas_are_silent);
  add({.id = "extensions.pragma.every-name",
       .summary = "a source can enable every advertised extension, those for the host included",
       .advice = "Enable only the extensions that the kernel uses.",
       .severity = Severity::hazard},
      all_are_enabled);
  add({.id = "extensions.pragma.disable-all",
       .summary = "a source can disable all extensions",
       .advice = "Leave out the pragma: extensions start disabled.",
       .kernel = with_pragma("disable-all")},
      all_are_disabled);
  add({.id = "extensions.pragma.unknown",
       .summary = "enabling an extension that does not exist draws an error or a warning",
       .advice = "Ask the device for its extensions: a pragma that is accepted proves nothing.",
       .severity = Severity::note,
       .kernel = with_pragma("unknown")},
      unknown_is_pointed_out);
}

void add_other_standards(Catalog& catalog) {
  for (const auto language : selectable_languages) {
    catalog.add(
        {.id = "extensions.std." + standard_id(language),
         .summary = "advertised extensions and images work with " + standard_option(language),
         .spec = spec::c(directives),
         .advice = "Choose a -cl-std under which it works.",
         .needs = {c_version_listed(language)},
         .after = {"build.std." + standard_id(language)},
         .trigger = standard_option(language)},
        [language](Fixture& test) { extensions_survive(test, language); });
  }
}

}  // namespace clprobe::probes::extending

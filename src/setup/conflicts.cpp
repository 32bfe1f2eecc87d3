#include "setup/conflicts.hpp"

#include <algorithm>
#include <optional>

#include "os/paths.hpp"
#include "os/system.hpp"
#include "setup/driver_checks.hpp"
#include "setup/libraries.hpp"
#include "setup/shell_commands.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

// In the order in which the loader loads them.
using Company = std::vector<const Driver*>;

struct Conflict {
  Company drivers;
  Result trouble;
};

std::optional<Result> trouble_in(const Discovery& seen, const Company& company) {
  if (!seen.deaths.empty()) {
    auto death = seen.deaths.front();
    death.summary = text::replace_all(death.summary, "the driver", "the process");
    return death;
  }
  auto present = seen.device_names();
  text::Strings lost;
  for (const auto* driver : company) {
    for (auto& name : driver->alone.device_names()) {
      const auto found = std::find(present.begin(), present.end(), name);
      if (found == present.end()) {
        lost.push_back(std::move(name));
      } else {
        present.erase(found);
      }
    }
  }
  if (lost.empty()) return std::nullopt;
  const auto words =
      text::join(lost, " and ") + (lost.size() == 1 ? " is missing" : " are missing");
  return Result{.outcome = Outcome::odd, .observed = words, .summary = words, .step = "discovery"};
}

// The loader does all the loading, as it does for an application.
std::optional<Result> trouble_with(const Inquiry& inquiry, const Company& company,
                                   std::vector<os::EnvironmentChange> changes) {
  return trouble_in(glance({.loader = inquiry.settings.loader,
                            .environment = std::move(changes),
                            .timeout = inquiry.settings.timeout}),
                    company);
}

std::optional<Result> trouble_among(const Inquiry& inquiry, const Company& company) {
  // The loader takes a folder in the system's order, so the files are filled in that order.
  const os::TemporaryFolder folder;
  for (std::size_t i = 0; i < company.size(); ++i)
    os::write_file(text::format("{}/{}.icd", folder.path(), i), "");
  const auto files = os::unsorted_entries(folder.path());
  for (std::size_t i = 0; i < company.size(); ++i)
    os::write_file(files.at(i), company[i]->library + "\n");
  return trouble_with(
      inquiry, company,
      {{"OCL_ICD_VENDORS", folder.path() + "/"}, {"OCL_ICD_FILENAMES", std::nullopt}});
}

// The libraries of which the two load different copies.
text::Strings rival_libraries(const Driver& one, const Driver& other) {
  text::Strings stems;
  const auto& theirs = other.alone.found.libraries;
  for (const auto& path : one.alone.found.libraries) {
    const auto stem = library_stem(path);
    const auto is_rival = [&](const std::string& their) {
      return library_stem(their) == stem && os::real_path(their) != os::real_path(path);
    };
    if (!text::has(stems, stem) && std::any_of(theirs.begin(), theirs.end(), is_rival))
      stems.push_back(stem);
  }
  return stems;
}

// The likeliest first, since each costs a worker.
std::vector<Company> pairs_of(const Company& company) {
  constexpr std::size_t of_one_driver_twice = 1000;
  std::vector<std::pair<std::size_t, Company>> ranked;
  for (auto one = company.begin(); one != company.end(); ++one) {
    for (auto other = one + 1; other != company.end(); ++other) {
      const bool are_twins = library_stem((*one)->library) == library_stem((*other)->library);
      ranked.emplace_back(are_twins ? of_one_driver_twice : rival_libraries(**one, **other).size(),
                          Company{*one, *other});
    }
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  std::vector<Company> pairs;
  for (auto& entry : ranked) pairs.push_back(std::move(entry.second));
  return pairs;
}

Conflict narrowed_down(const Inquiry& inquiry, Conflict conflict) {
  const auto all = conflict.drivers;
  for (auto& pair : pairs_of(all)) {
    if (auto trouble = trouble_among(inquiry, pair)) return {std::move(pair), std::move(*trouble)};
  }
  for (const auto* driver : all) {
    auto rest = conflict.drivers;
    std::erase(rest, driver);
    if (rest.size() < 3) break;
    if (auto trouble = trouble_among(inquiry, rest))
      conflict = {std::move(rest), std::move(*trouble)};
  }
  if (all.size() <= 2) {
    conflict.trouble.repeatability = Repeatability::flaky;
    conflict.trouble.runs = 2;
  }
  return conflict;
}

Check conflict_check(std::string subject) {
  return {"setup.conflict", "the drivers work together as they do alone", std::move(subject)};
}

Result conflict_result(const Conflict& conflict) {
  constexpr std::size_t most_rivals = 3;
  text::Strings names;
  for (const auto* driver : conflict.drivers) names.push_back(driver->name());
  std::sort(names.begin(), names.end());
  auto summary = "each works alone, but when they are loaded together " + conflict.trouble.summary;
  auto rivals = rival_libraries(*conflict.drivers.front(), *conflict.drivers.back());
  rivals.resize(std::min(rivals.size(), most_rivals));
  if (!rivals.empty()) summary += ". They load different copies of " + text::join(rivals, ", ");
  return conflict_check(text::join(names, " + "))
      .failed({summary,
               conflict.drivers.back()->how_to_drop("Unregister one of them, such as this one")},
              conflict.trouble);
}

Results conflicts_in(const Inquiry& inquiry, Company company, std::optional<Result> trouble) {
  if (!trouble)
    return {conflict_check("").passed(text::counted(company.size(), "driver") + " load together")};
  Results results;
  while (trouble) {
    const auto conflict = narrowed_down(inquiry, {company, *trouble});
    results.push_back(conflict_result(conflict));
    std::erase(company, conflict.drivers.back());
    const bool goes_on = inquiry.settings.effort == Effort::most && company.size() > 1;
    trouble = goes_on ? trouble_among(inquiry, company) : std::nullopt;
  }
  return results;
}

// The drivers do not disturb each other, so it is the loader that does not find them.
Result unseen_result(const Inquiry& inquiry, const Company& company, const Result& trouble) {
  const auto vendors = os::environment_variable("OCL_ICD_VENDORS");
  const Check check{"setup.variable", "applications see the registered drivers", "OCL_ICD_VENDORS"};
  const auto effect = "for applications " + trouble.summary;
  if (vendors && vendors->empty() &&
      !trouble_with(inquiry, company, {{check.subject, std::nullopt}})) {
    return check.failed(
        {"it is set but empty, so " + effect, "This brought it back:\nunset OCL_ICD_VENDORS"},
        trouble);
  }
  if (vendors && !trouble_with(inquiry, company, {{check.subject, *vendors + "/"}})) {
    return check.failed(
        {"this loader needs a slash at the end of the folder, so " + effect,
         "This brought it back:\nexport OCL_ICD_VENDORS=" + shell_word(*vendors + "/")},
        trouble);
  }
  return Check{"setup.hidden", check.expected, inquiry.loader.path}.failed(
      {"the drivers work when the loader is led to them, but " + effect,
       "Lead it to them:\nexport OCL_ICD_VENDORS=" +
           shell_word(os::folder_of(company.back()->icd) + "/")},
      trouble);
}

}  // namespace

Results check_together(const Inquiry& inquiry) {
  if (!inquiry.loader.takes_icd_files())
    return {conflict_check("").skipped("no loader here can be told which drivers to load")};
  // A driver that fails alone would only fail again, perhaps after another time-out.
  bool as_installed = inquiry.is_about_machine();
  Company company;
  for (const auto& driver : inquiry.registry.drivers) {
    if (!driver.is_visible()) continue;
    if (!driver.alone.deaths.empty()) {
      as_installed = false;
    } else if (is_sound(inquiry, driver)) {
      company.push_back(&driver);
    }
  }
  std::sort(company.begin(), company.end(),
            [](const Driver* a, const Driver* b) { return a->load_order < b->load_order; });

  const bool has_company = company.size() > 1;
  const bool may_be_unseen =
      inquiry.has_device() && !company.empty() &&
      (os::environment_variable("OCL_ICD_VENDORS") || inquiry.settings.effort == Effort::most);
  std::optional<Result> trouble;
  if (as_installed && (has_company || may_be_unseen)) {
    trouble = trouble_with(inquiry, company, {});
    if (trouble &&
        (!has_company || (trouble->outcome == Outcome::odd && !trouble_among(inquiry, company)))) {
      return {unseen_result(inquiry, company, *trouble)};
    }
  } else if (has_company) {
    trouble = trouble_among(inquiry, company);
  }
  if (!has_company)
    return {conflict_check("").skipped("there are no two drivers to load together")};
  return conflicts_in(inquiry, company, trouble);
}

}  // namespace clprobe

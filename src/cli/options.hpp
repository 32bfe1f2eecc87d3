#pragma once

#include "cli/command.hpp"
#include "probe/selection.hpp"
#include "setup/survey.hpp"

// The options that several commands have, and what they amount to.
namespace clprobe {
namespace option {

Option report_format();
Option table_or_json();
Option output();
Option output_instead();
Option all();
Option impact();
Option for_kernels();
Option fail_on();
Option require();
Option accept();
Option write_accept();
Option baseline();
Option label();
Option device();
Option icd();
Option loader();
Option only();
Option skip();
Option quick();
Option timeout();
Option jobs();

}  // namespace option

Impact least_impact(const Arguments& arguments);

SurveySettings survey_settings(const Arguments& arguments);

// The one operand of a command. Throws InputError, which names `what`, if there are more or fewer.
const std::string& sole_operand(const Arguments& arguments, std::string_view what);

}  // namespace clprobe

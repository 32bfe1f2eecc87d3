#include "cli/man_page.hpp"

#include "cli/help.hpp"
#include "cli/version.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

constexpr const char* man_introduction = R"(.SH NAME
clprobe \- find out what OpenCL drivers really do
.SH SYNOPSIS
.B clprobe
.RI [ COMMAND ]
.RI [ OPTIONS ]
.SH DESCRIPTION
clprobe tests OpenCL drivers, and the programs that use them.
To learn why a program fails, and whether it or the driver is at fault, run
.PP
.RS
clprobe watch \-o report.json \-\- ./app
.RE
.PP
With no command, clprobe runs \fBrun\fR, which tries small tests, called probes, on every device.
It reports each cause of failure once, as an \fIoddity\fR.
A \fBviolation\fR contradicts the specification or the device's own claim.
A \fBhazard\fR is allowed, but breaks real programs.
A \fBnote\fR is worth knowing.
.PP
Drivers run in worker processes, so there is a report even if one crashes or hangs.
.SH COMMANDS
)";

constexpr const char* man_ending = R"(.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off.
.TP
.B TMPDIR
Where workers keep their files during a run.
.PP
The ICD loader's and the drivers' own variables apply as they do to any other program.
.SH SEE ALSO
.BR clinfo (1)
.PP
The manual starts at \fIshare/doc/clprobe/README.md\fR, under the prefix that clprobe is installed in.
)";

// One line of text that roff prints as it is.
std::string roff_line(const std::string& words) {
  auto line = text::replace_all(words, "\\", "\\e");
  line = text::replace_all(text::replace_all(line, "-", "\\-"), "'", "\\(aq");
  return (line.starts_with('.') ? "\\&" : "") + line + "\n";
}

std::string roff_entry(const std::string& term, const std::string& meaning) {
  return ".TP\n.B\n" + roff_line(term) + roff_line(meaning);
}

}  // namespace

std::string man_page() {
  auto page = text::format(".TH CLPROBE 1 \"\" \"clprobe {}\" \"User Commands\"\n{}",
                           version_and_commit(), man_introduction);
  for (const auto& command : all_commands()) {
    page += ".SS " + roff_line(usage_of(command)) + roff_line(command.summary + ".");
    for (const auto& option : command.options) {
      page += roff_entry(spelling_of(option), meaning_of(option));
    }
  }
  page += ".SH EXAMPLES\n";
  for (const auto& command : all_commands()) {
    for (const auto& [line, purpose] : command.examples) page += roff_entry(line, purpose);
  }
  page += ".SH EXIT STATUS\n";
  for (const auto& [code, meaning] : exit_code_meanings) {
    page += roff_entry(std::to_string(static_cast<int>(code)), meaning);
  }
  return page + man_ending;
}

}  // namespace clprobe

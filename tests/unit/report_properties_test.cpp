#include <algorithm>

#include "analysis/compare.hpp"
#include "catch.hpp"
#include "model/json.hpp"
#include "model/report_reader.hpp"
#include "model/report_writer.hpp"
#include "random_reports.hpp"
#include "render/bounded_document.hpp"
#include "render/formats.hpp"
#include "text/unicode.hpp"

namespace clprobe::report_properties {
namespace {

constexpr unsigned seeds = 60;

std::string saved(const Report& report) { return json_text(to_document(report)); }

// A report alone, with a baseline, and in both kinds of comparison.
std::string all_renderings(const std::string& format_name, unsigned seed) {
  RandomReports random(seed);
  const auto before = random.report();
  auto after = before;
  for (auto& device : after.devices) device.results = random.results();
  for (auto& device : after.devices) device.info = random.fields();
  after.devices.push_back({.name = random.words(), .platform = "another"});
  BeforeAndAfter gate(Comparison::Kind::baseline, random.words(), before);
  gate.add(random.words(), after);
  Matrix matrix;
  for (const auto& report : {before, after, random.report()}) matrix.add(random.words(), report);
  const auto spread = matrix.comparison();

  std::string all;
  for (const auto& material : {Material{&before}, Material{&after, &gate.comparison()},
                               Material{nullptr, &gate.comparison()}, Material{nullptr, &spread}}) {
    all += format_named(format_name).render(material, Style());
  }
  return all;
}

}  // namespace

TEST_CASE("a saved report reads back as it was") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const auto report = RandomReports(seed).report();
    const auto read = read_report(saved(report));
    CHECK(saved(read) == saved(report));
    CHECK(read.label == report.label);
    CHECK((read.unknown == report.unknown));
  }
}

TEST_CASE("a report that is cut short anywhere is refused as truncated") {
  RandomReports random(1);
  const auto whole = saved(random.report());
  for (int i = 0; i < 200; ++i) {
    const auto length = 1 + random.below(whole.size() - 2);
    CAPTURE(length);
    CHECK(text::contains(thrown_by([&] { read_report(whole.substr(0, length)); }), "truncated"));
  }
}

TEST_CASE("no format lets text steer a terminal") {
  for (const auto& format : report_formats()) {
    for (unsigned seed = 0; seed < seeds / 4; ++seed) {
      CAPTURE(format.name, seed);
      const auto output = all_renderings(std::string(format.name), seed);
      CHECK((text::valid_utf8(output) == output));
      CHECK(std::none_of(output.begin(), output.end(),
                         [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7F; }));
      CHECK_FALSE(text::contains(output, "\xc2\x9b"));
    }
  }
}

TEST_CASE("text makes no markup") {
  for (const std::string format : {"html", "junit", "markdown"}) {
    std::size_t escaped = 0;
    for (unsigned seed = 0; seed < seeds / 2; ++seed) {
      CAPTURE(format, seed);
      const auto output = all_renderings(format, seed);
      escaped += text::count(output, "&lt;evil&gt;");
      for (const auto* markup : {"<evil", "&evil;", "<!--", "]]>", "```", "href=\"http://evil"}) {
        CAPTURE(markup);
        CHECK_FALSE(text::contains(output, markup));
      }
      for (const std::string tag : {"script", "pre", "details"}) {
        CHECK(text::count(output, "<" + tag) == text::count(output, "</" + tag));
      }
      CHECK((format != "junit" || !text::contains(output, "\uffff")));
    }
    CHECK(escaped > 0);
  }
}

TEST_CASE("text makes no Markdown link, heading, emphasis or mention") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    auto output = all_renderings("markdown", seed);
    for (auto at = output.find("<pre>"); at != std::string::npos; at = output.find("<pre>")) {
      output.erase(at, output.find("</pre>") + 6 - at);
    }
    for (const auto* markup : {"[evil]", "\n# evil", "**evil", "@evil", "://evil"}) {
      CAPTURE(seed, markup);
      CHECK_FALSE(text::contains(output, markup));
    }
  }
}

TEST_CASE("a bounded document drops light items first, and from all sections alike") {
  using Weight = BoundedDocument::Weight;
  BoundedDocument document;
  for (const std::string name : {"a", "b"}) {
    document.begin_section("(", ")");
    document.add(Weight::finding, name + "1");
    document.add(Weight::finding, name + "2");
    document.begin_section("[", "]");
    document.add(Weight::note, name + "3");
  }
  CHECK(document.within(20).text == "(a1a2)[a3](b1b2)[b3]");
  CHECK(document.within(19).text == "(a1a2)[a3](b1b2)");
  CHECK(document.within(9).text == "(a1)(b1)");
  CHECK(document.within(9).items_left_out == 4);
}

}  // namespace clprobe::report_properties

// SPDX-License-Identifier: Apache-2.0
#include "cli/slicer/Xml.h"

#include "cli/slicer/Widget.h"
#include "itkCudaMicroscopyRuntime.h"

#include <algorithm>
#include <map>

namespace cudamicroscopy::cli::slicer
{
namespace
{
/** Nothing if there is no text. */
std::string
Leaf(int depth, const std::string & tag, const std::string & text)
{
  return text.empty() ? "" : Concatenate(std::string(depth, '\t'), '<', tag, '>', Escape(text), "</", tag, ">\n");
}

std::string
Branch(int depth, const std::string & tag, const std::string & attributes, const std::string & children)
{
  const std::string indent(depth, '\t');
  return Concatenate(indent, '<', tag, attributes, ">\n", children, indent, "</", tag, ">\n");
}

std::string
Group(const std::string & label, const std::string & description, const std::string & members, bool advanced = false)
{
  return members.empty() ? ""
                         : Branch(1,
                                  "parameters",
                                  advanced ? R"( advanced="true")" : "",
                                  Leaf(2, "label", label) + Leaf(2, "description", description) + members);
}

std::string
Naming(const std::string & name, const std::string & label, const std::string & description)
{
  return Leaf(3, "name", name) + Leaf(3, "label", label) + Leaf(3, "description", description);
}

/** An output volume goes under the transform of its reference. */
std::string
WidgetXml(const Widget & widget, std::size_t index, const std::string & reference)
{
  std::string attributes = widget.parameter.complex ? R"( fileExtensions=".nrrd")" : "";
  if (widget.tag == "image")
  {
    attributes = (widget.parameter.colour ? R"( type="vector")" : R"( type="any")") +
                 (widget.IsOutput() ? " reference=\"" + reference + '"' : "");
  }
  std::string children = Naming(widget.name, widget.label, widget.description);
  children += widget.parameter.positional ? Leaf(3, "index", std::to_string(index)) : Leaf(3, "longflag", widget.name);
  if (widget.tag == "image" || widget.tag == "file")
  {
    children += Leaf(3, "channel", widget.IsOutput() ? "output" : "input");
  }
  children += Leaf(3, "default", widget.initial);
  for (const std::string & element : widget.elements)
  {
    children += Leaf(3, "element", element);
  }
  return Branch(2, widget.tag, attributes, children);
}

std::string
ResultsXml(const Command & command)
{
  std::string xml;
  for (const Returned & result : ReturnedBy(command))
  {
    xml += Branch(2,
                  result.tag,
                  "",
                  Naming(result.name, Label(result.key), result.description) + Leaf(3, "channel", "output") +
                    Leaf(3, "default", result.tag == "double" ? "0" : ""));
  }
  return xml;
}

bool
IsCommon(const Parameter & parameter)
{
  const Parameters common = CommonParameters();
  return std::any_of(
    common.begin(), common.end(), [&](const Parameter & other) { return other.name == parameter.name; });
}
} // namespace

std::string
ModuleXml(const Command & command)
{
  const std::vector<Widget> widgets = WidgetsOf(command.parameters);
  std::string               inputs;
  std::string               outputs;
  std::string               settings;
  std::string               common;
  std::size_t               index = 0;
  for (const Widget & widget : widgets)
  {
    const bool    isInput = widget.parameter.kind == Kind::InputImage || widget.parameter.kind == Kind::InputFile;
    std::string & group = IsCommon(widget.parameter) ? common
                          : isInput                  ? inputs
                          : widget.IsOutput()        ? outputs
                                                     : settings;
    group += WidgetXml(widget, index, widgets.front().name);
    index += widget.parameter.positional ? 1 : 0;
  }
  return "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n" +
         Branch(0,
                "executable",
                "",
                Leaf(1, "category", "Microscopy") + Leaf(1, "title", "CudaMicroscopy " + command.name) +
                  Leaf(1, "description", command.summary) +
                  Leaf(1, "version", itk::CudaMicroscopyRuntime::GetVersion()) + Leaf(1, "license", "Apache-2.0") +
                  Leaf(1, "contributor", "The CudaMicroscopy authors") + Group("Inputs", "What is read", inputs) +
                  Group("Outputs", "What is written", outputs) +
                  Group("Settings", "Empty ones take their default", settings) +
                  Group("Results", "What the last run found", ResultsXml(command)) +
                  Group("Computation", "Where to compute, and a report", common, true));
}

std::string
Escape(const std::string & text)
{
  const std::map<char, std::string> entities{ { '&', "&amp;" }, { '<', "&lt;" }, { '>', "&gt;" } };
  std::string                       escaped;
  for (const char c : text)
  {
    escaped += entities.count(c) > 0 ? entities.at(c) : std::string(1, c);
  }
  return escaped;
}
} // namespace cudamicroscopy::cli::slicer

// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli/Job.h"

/** The flags by which every command reads and writes complex images. */
namespace cudamicroscopy::cli
{
/** --imaginary and --input-phase. */
Parameters
ComplexInputParameters();

/** Whether either was given. */
bool
HasComplexParts(const Arguments & arguments);

/** A complex file; or a real part with --imaginary; or an amplitude, with --input-phase or alone. FLOAT or DOUBLE. */
Raster
ReadComplexInput(Job & job, const std::string & name, Component component);

/** The same from rasters that read gives for the name of each parameter. */
Raster
JoinComplexParts(const Arguments &                                  arguments,
                 const std::string &                                name,
                 Component                                          component,
                 const std::function<Raster(const std::string &)> & read);

/** Refuses two parts that differ in size. */
void
RequireOneSize(const Header & part, const std::string & partPath, const Header & first, const std::string & firstPath);

/** MetaImage has no complex type, and stores two channels of floats instead. */
bool
HoldsComplex(const Header & header);

/** A complex image as it is, or a grey one as the real part. */
Raster
ToComplex(const Raster & raster, Component component, const std::string & path);

/** The amplitude or the phase of complex pixels. */
Raster
PolarPart(const Header & field, const void * pixels, bool phase);

/** --field, --amplitude and --phase. */
Parameters
ComplexOutputParameters();

/** Refuses a command line that asks for none of those, nor for a report. */
void
RequireComplexOutput(const Job & job);

/** Refuses those whose format cannot hold their part of such a field. */
void
CheckComplexOutputs(const Job & job, const Header & field);

/** The name of one whose format is held in memory whole; empty if there is none. */
std::string
ComplexOutputThatCannotStream(const Job & job);

/** Writes a complex image to those of the flags that were given, whole or some rows at a time. */
class ComplexOutputs
{
public:
  /** Checks the formats, so make this before the work starts. */
  ComplexOutputs(Job & job, const Header & field);

  /** Takes the next rows, counted through all planes. */
  void
  Append(const void * pixels, std::size_t rows);

private:
  Job &                                                             m_Job;
  Header                                                            m_Header;
  std::vector<std::pair<std::string, std::unique_ptr<ImageWriter>>> m_Writers;
  bool                                                              m_WritesTogether = true;
};
} // namespace cudamicroscopy::cli

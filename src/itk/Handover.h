// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "itk/Bridge.h"

#include <map>

namespace itk::CudaMicroscopyBridge
{
/** One of our filters being updated on this thread, and the device copy of its input if the filter before left one.
 *
 * Nothing about the device is stored in an image. The copy lives only while the consumer updates, and between its
 * source's run and its own no other code runs, so no edit or stock filter can come between the two copies.
 *
 * Images with a DevicePixelContainer take the same route, with no host copy. */
class Handover
{
public:
  Handover(ProcessObject & filter, const Placement & placement);
  ITK_DISALLOW_COPY_AND_MOVE(Handover);
  ~Handover();

  /** The innermost on this thread; null outside an update. */
  static Handover *
  Current();

  /** Whether Current() is this filter's. */
  static bool
  IsUpdating(const ProcessObject & filter);

  /** Runs the filter's job, on the GPU if its input is there. On Auto, one that the GPU turns out not to hold runs
   * again on the CPU. */
  void
  Run(Context & context, const std::function<void(Context &)> & job);

  /** The device copy of an input's buffer; null if there is none. */
  const void *
  DeviceInput(const Pixels & pixels);

  /** Part of an input in host memory, given the same pixels of its two copies. It lasts until the next such call. */
  cm::AnyConstView
  OnHost(const Pixels & pixels, const cm::AnyConstView & device, const cm::AnyConstView & host);

  /** Device memory in which to leave the output's buffer for the next filter; null if it belongs on the host. */
  void *
  DeviceOutput(const Pixels & pixels);

private:
  struct Mirror
  {
    void *                host = nullptr;
    std::shared_ptr<void> device;
    cm::Index             bytes = 0;
    bool                  hostIsStale = false;
  };

  void
  Attempt(Context & context, const std::function<void(Context &)> & job);

  /** Brings the input back to the host, and gives up any place for the output on the device. */
  void
  LeaveDevice();

  /** Brings the host copy of the input up to date. */
  void
  RefreshHost();

  /** Writes the host copy of an output left on the device, unless nobody can read it. */
  void
  Finish();

  /** Whether this filter could take its input on the device from the other. */
  bool
  Accepts(const Handover & producer) const;

  /** Whether nothing but this filter can read its input. */
  bool
  IsSoleReader() const;

  /** Whether the output of this filter's job should stay on the device for the next. */
  bool
  Offers(const Pixels & output) const;

  void
  Download(const cm::View<const std::byte> & device, const cm::View<std::byte> & host) const;

  ProcessObject & m_Filter;
  Placement       m_Placement;
  /** The update during which this one happens. */
  Handover *          m_Outer;
  DataObject::Pointer m_Input;
  Mirror              m_Mirror;
  Context             m_Job;
  bool                m_LeftOutput = false;
  bool                m_UsesCallersMemory = false;

  std::map<const DataObject *, std::vector<std::byte>> m_Samples;
};
} // namespace itk::CudaMicroscopyBridge

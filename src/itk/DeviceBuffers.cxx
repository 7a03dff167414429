// SPDX-License-Identifier: Apache-2.0
#include "itk/DeviceBuffers.h"

#include "itkMetaDataDictionary.h"

namespace itk::CudaMicroscopyBridge
{
namespace
{
constexpr const char * Key = "CudaMicroscopyDeviceBuffers";

struct Entry : MetaDataObjectBase
{
  using Pointer = SmartPointer<Entry>;

  itkFactorylessNewMacro(Entry);

  DeviceBuffers lent;

private:
  bool
  Equal(const MetaDataObjectBase & other) const override
  {
    return this == &other;
  }
};
} // namespace

DeviceBuffers
DeviceBuffers::Of(const ProcessObject & filter)
{
  const auto * const entry = dynamic_cast<const Entry *>(filter.GetMetaDataDictionary()[Key]);
  return entry != nullptr ? entry->lent : DeviceBuffers{};
}

void *
DeviceBuffers::Find(const DataObject * image) const
{
  const auto found = buffers.find(image);
  return found != buffers.end() ? found->second : nullptr;
}

void
LendDeviceBuffer(ProcessObject & filter, const DataObject & image, void * buffer, void * stream)
{
  const auto entry = Entry::New();
  entry->lent = DeviceBuffers::Of(filter);
  entry->lent.buffers[&image] = buffer;
  entry->lent.stream = stream;
  filter.GetMetaDataDictionary().Set(Key, entry);
}
} // namespace itk::CudaMicroscopyBridge

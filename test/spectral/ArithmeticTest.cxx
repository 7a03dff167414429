// SPDX-License-Identifier: Apache-2.0
#include "spectral/Filters.h"

#include "itkAddImageFilter.h"
#include "itkComplexToModulusImageFilter.h"
#include "itkComplexToPhaseImageFilter.h"
#include "itkDivideImageFilter.h"
#include "itkMultiplyImageFilter.h"
#include "itkSubtractImageFilter.h"
#include "itkThresholdImageFilter.h"

namespace cudamicroscopy::test
{
namespace
{
using StockArithmetic = BackendTest;
ON_BOTH_BACKENDS(StockArithmetic);
using Value = std::complex<float>;
using Field = itk::Image<Value, 3>;

template <typename TFilter, typename TSecond>
Value
Combined(const Field * first, const TSecond & second)
{
  const auto filter = TFilter::New();
  filter->SetInput1(first);
  filter->SetInput2(second);
  return Result(filter).front();
}

TEST_P(StockArithmetic, WorksOnOurComplexOutputs)
{
  const auto shift = Make<itk::CudaFFTShiftImageFilter<Field>>(
    GetParam(),
    MakeImage<Field>({ { 2, 1, 1 } }, [](const auto & at) { return at[0] == 0 ? Value(1, 0) : Value(3, 4); }));
  const Field * const ours = shift->GetOutput();
  const auto          other = MakeImage<Field>({ { 2, 1, 1 } }, [](const auto &) { return Value(0, 2); });
  const auto          modulus = itk::ComplexToModulusImageFilter<Field, Cube>::New();
  modulus->SetInput(ours);
  const auto phase = itk::ComplexToPhaseImageFilter<Field, Cube>::New();
  phase->SetInput(ours);
  const auto threshold = itk::ThresholdImageFilter<Cube>::New();
  threshold->SetInput(modulus->GetOutput());
  threshold->ThresholdBelow(2);

  EXPECT_EQ(Combined<itk::AddImageFilter<Field>>(ours, other.GetPointer()), Value(3, 6));
  EXPECT_EQ(Combined<itk::SubtractImageFilter<Field>>(ours, other.GetPointer()), Value(3, 2));
  EXPECT_EQ(Combined<itk::MultiplyImageFilter<Field>>(ours, other.GetPointer()), Value(-8, 6));
  EXPECT_EQ(Combined<itk::MultiplyImageFilter<Field>>(ours, Value(2, 0)), Value(6, 8));
  EXPECT_EQ((Combined<itk::DivideImageFilter<Field, Cube, Field>>(ours, modulus->GetOutput())), Value(0.6F, 0.8F));
  EXPECT_FLOAT_EQ(Result(phase).front(), std::atan2(4.F, 3.F));
  EXPECT_THAT(Result(threshold), testing::ElementsAre(5, 0));
}
} // namespace
} // namespace cudamicroscopy::test

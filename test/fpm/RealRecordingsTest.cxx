// SPDX-License-Identifier: Apache-2.0
#include "cli/io/ItkImage.h"
#include "support/Backends.h"
#include "support/Sandbox.h"

#include "itkBSplineInterpolateImageFunction.h"

#include <fstream>

namespace cudamicroscopy::test
{
class RealRecordings : public BackendTest
{
protected:
  using Amplitude = itk::Image<float, 2>;

  Amplitude::Pointer
  Reconstruct(const std::string & folder) const
  {
    box.ExpectSuccess(Concatenate("fpm '",
                                  folder,
                                  "/frames.tif' --setup '",
                                  folder,
                                  "/setup.json' --amplitude a.tif --report r.json --backend ",
                                  BackendName()));
    return cli::ToImage<Amplitude>(box.ReadImage("a.tif"));
  }

  Sandbox box;
};
ON_BOTH_BACKENDS(RealRecordings);

TEST_P(RealRecordings, ResolveUsafGroupNineElementTwo)
{
  const std::string folder = DataPath("fpm/njust_usaf");
  NEED_DATA(folder);
  const auto amplitude = itk::BSplineInterpolateImageFunction<Amplitude>::New();
  amplitude->SetInputImage(Reconstruct(folder));
  const double zoom = box.ReadJson("r.json")["upsampling"];
  const auto   element = nlohmann::json::parse(std::ifstream(folder + "/usaf.json"));
  const double pitch = element["pitch"];
  for (const int across : { 0, 1 })
  {
    // The darker gap against the brightest of the three bars, at the best of a few positions.
    const auto & centre = element[across == 0 ? "vertical_xy" : "horizontal_xy"];
    double       best = -1;
    for (int slide = -5; slide <= 5; ++slide)
    {
      std::array<double, 5> profile{};
      for (int i = 0; i < 5 * 9; ++i)
      {
        const int                       stripe = i / 9;
        itk::ContinuousIndex<double, 2> at;
        at[across] = (centre[across].get<double>() + ((stripe - 2) / 2.0 + slide * 0.05) * pitch) * zoom;
        at[1 - across] = (centre[1 - across].get<double>() + (i % 9 - 4) * 0.2 * pitch) * zoom;
        profile[stripe] += amplitude->EvaluateAtContinuousIndex(at);
      }
      const double bar = std::max({ profile[0], profile[2], profile[4] });
      const double gap = std::min(profile[1], profile[3]);
      best = std::max(best, (gap - bar) / (gap + bar));
    }
    EXPECT_GE(best, 0.40) << across;
  }
}

TEST_P(RealRecordings, FitABloodSmear)
{
  const std::string folder = DataPath("fpm/uconn_blood_green");
  NEED_DATA(folder);
  Reconstruct(folder);
  EXPECT_LT(box.ReadJson("r.json")["residuals"].back(), 0.091);
}
} // namespace cudamicroscopy::test

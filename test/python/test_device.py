# SPDX-License-Identifier: Apache-2.0
"""itk_cudamicroscopy.device on real CuPy and PyTorch arrays. Lengths are in micrometres."""

import concurrent.futures
from types import SimpleNamespace

import itk
import numpy as np
import pytest
from memory import peak_bytes, reset_peak

from itk_cudamicroscopy import device

pytestmark = pytest.mark.parametrize("backend", ["cuda"], indirect=True)

ARRAY = np.random.default_rng(0).random((301, 403), np.float32)


class CuPy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")
        self.type = self.module.ndarray
        self.put, self.get = self.module.asarray, self.module.asnumpy

    def new_stream(self):
        return self.module.cuda.Stream(non_blocking=True)

    def stall(self):
        source = """extern "C" __global__ void stall()
            { for (long long end = clock64() + 200000000; clock64() < end;) {} }"""
        self.module.RawKernel(source, "stall")((1,), (1,), ())

    def is_idle(self):
        return self.module.cuda.get_current_stream().done


class Torch:
    def __init__(self):
        self.module = pytest.importorskip("torch")
        self.type = self.module.Tensor

    def put(self, array):
        return self.module.tensor(array, device="cuda")

    def get(self, tensor):
        assert tensor.is_cuda
        return tensor.cpu().numpy()

    def new_stream(self):
        return self.module.cuda.stream(self.module.cuda.Stream())

    def stall(self):
        self.module.cuda._sleep(200_000_000)

    def is_idle(self):
        return self.module.cuda.current_stream().query()


@pytest.fixture(params=[CuPy, Torch])
def gpu(request, backend):
    return request.param()


def arriving_late(gpu, array):
    """An array that holds zeros until the current stream has got past a stall of 0.1 s or so."""
    values, late = gpu.put(array), gpu.put(np.zeros_like(array))
    gpu.stall()
    late[...] = values
    return late


def on_gpu(gpu, keywords):
    return {k: gpu.put(v) if isinstance(v, np.ndarray) else v for k, v in keywords.items()}


def test_equals_the_host_function_in_stream_order(gpu, case):
    expected = case.on_host(case.array, backend="cuda", **case.keywords)
    keywords = on_gpu(gpu, case.keywords)
    # Loading a kernel for the first time may wait for every stream, and hide a wrong order.
    np.testing.assert_array_equal(
        gpu.get(case.on_device(gpu.put(case.array), **keywords)), expected
    )
    with gpu.new_stream():
        array = arriving_late(gpu, case.array)
        result = case.on_device(array, **keywords)
        assert isinstance(result, gpu.type)
        np.testing.assert_array_equal(gpu.get(result), expected, strict=True)
        np.testing.assert_array_equal(gpu.get(array), case.array)


def test_a_repeated_call_equals_a_first_one(gpu, case):
    """It reuses the filter, which must keep nothing of the array before."""
    for array in (case.array, case.array[..., ::-1].copy(), case.array):
        np.testing.assert_array_equal(
            gpu.get(case.on_device(gpu.put(array), **on_gpu(gpu, case.keywords))),
            case.on_host(array, backend="cuda", **case.keywords),
        )


def test_repeated_calls_follow_their_keywords_and_keep_their_results_apart(gpu):
    field = ARRAY.astype("complex64")
    lights = [
        {"wavelength": 0.5, "pixel_size": size, "distance": distance, "backend": "cuda"}
        for size, distance in [(2.0, 90.0), (2.0, -40.0), (3.0, -40.0), (2.0, 90.0)]
    ]
    results = [device.propagate(gpu.put(field), **light) for light in lights]
    for light, result in zip(lights, results, strict=True):
        expected = itk.wave_propagation_image_filter(field, **light)
        np.testing.assert_array_equal(gpu.get(result), expected)
    with pytest.raises(RuntimeError, match="wavelength"):
        device.propagate(gpu.put(field), **lights[0] | {"wavelength": -1.0})
    result = device.propagate(gpu.put(field), **lights[0])
    np.testing.assert_array_equal(gpu.get(result), gpu.get(results[0]))


def test_a_repeated_call_is_doubted_again(gpu):
    uneven = (ARRAY - 0.5) * np.linspace(1, 9, ARRAY.shape[1], dtype="float32")
    for _ in range(2):
        with pytest.warns(UserWarning, match="colour image"):
            device.median(gpu.put(np.stack([ARRAY] * 3, -1)))
        with pytest.warns(UserWarning, match="noise varies"):
            device.nlmeans(gpu.put(uneven))


@pytest.mark.parametrize(
    "keywords", [{"radius": (1, 2)}, {"radius": 3, "shape": "disc", "border": "mirror"}]
)
def test_a_compiled_median_equals_the_cpus(gpu, keywords):
    array = np.tile(ARRAY, (4, 3))
    expected = itk.cuda_median_image_filter(array, backend="cpu", **keywords)
    np.testing.assert_array_equal(gpu.get(device.median(gpu.put(array), **keywords)), expected)


def test_takes_a_slice_at_an_odd_address_with_keywords_on_the_host(gpu, case):
    array = gpu.put(np.append(case.array.flat[0], case.array))[1:].reshape(case.array.shape)
    np.testing.assert_array_equal(
        gpu.get(case.on_device(array, **case.keywords)),
        case.on_host(case.array, backend="cuda", **case.keywords),
    )


def test_a_chain_is_only_queued(gpu):
    def chain(array):
        return device.fftshift(device.fftshift(array, axes=[0]), axes=[1])

    with gpu.new_stream():
        chain(arriving_late(gpu, ARRAY))
        result = chain(arriving_late(gpu, ARRAY))
        assert not gpu.is_idle()
        np.testing.assert_array_equal(gpu.get(result), np.fft.fftshift(ARRAY))


@pytest.mark.parametrize("name", ["fpm", "median", "nlmeans"])
def test_large_arrays_take_no_host_memory(gpu, name, fpm_frames, fpm_setup):
    frames = np.tile(fpm_frames, (1, 40, 30))
    array = gpu.put(frames)
    keywords = {
        "fpm": {"setup": fpm_setup, "epochs": 1},
        "median": {},
        "nlmeans": {"search_radius": 1, "mask": array > 0},
    }[name]
    gpu.get(getattr(device, name)(array, **keywords)[:1])
    before = reset_peak()
    gpu.get(getattr(device, name)(array, **keywords)[:1])
    assert peak_bytes() - before < frames.nbytes / 10


@pytest.mark.parametrize("protocol", ["dlpack", "cuda_array_interface"])
def test_a_foreign_array_is_waited_for(backend, protocol):
    gpu = CuPy()
    device.fftshift(gpu.put(ARRAY))
    with gpu.new_stream() as producer:
        array = arriving_late(gpu, ARRAY)
        interface = array.__cuda_array_interface__

    def export(**keywords):
        with producer:
            return array.__dlpack__(**keywords)

    foreign = {
        "dlpack": SimpleNamespace(__dlpack__=export, __dlpack_device__=array.__dlpack_device__),
        "cuda_array_interface": SimpleNamespace(__cuda_array_interface__=interface),
    }[protocol]
    with gpu.new_stream():
        np.testing.assert_array_equal(gpu.get(device.fftshift(foreign)), np.fft.fftshift(ARRAY))


@pytest.mark.parametrize("other", [CuPy, Torch])
def test_libraries_mix(gpu, other):
    mask = ARRAY > 0.5
    result = device.nlmeans(gpu.put(ARRAY), mask=other().put(mask), sigma=0.3)
    assert isinstance(result, gpu.type)
    np.testing.assert_array_equal(gpu.get(result) != ARRAY, mask)


def test_a_threads_own_default_stream_keeps_the_order(backend):
    gpu = CuPy()
    keywords = {"mask": np.tile(ARRAY > 0.5, (4, 4)), "sigma": 0.3}
    array = np.tile(ARRAY, (4, 4))
    expected = itk.non_local_means_image_filter(array, backend="cuda", **keywords)
    with gpu.module.cuda.Stream.ptds:
        result = gpu.get(device.nlmeans(arriving_late(gpu, array), **keywords))
    np.testing.assert_array_equal(result, expected)


def test_threads_with_a_stream_each(gpu):
    def shift(pixels):
        with gpu.new_stream():
            return gpu.get(device.fourier_shift(gpu.put(ARRAY), slice_shifts=[pixels, 0]))

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        for pixels, result in enumerate(pool.map(shift, range(64))):
            np.testing.assert_allclose(result, np.roll(ARRAY, pixels, 1), atol=1e-5)


def test_other_results_and_progress(gpu, fpm_frames, fpm_setup):
    fractions = []
    field, pupils, used = device.fpm(
        gpu.put(fpm_frames),
        setup=fpm_setup,
        returns=("output", "pupils", "backend_used"),
        progress=fractions.append,
    )
    assert (type(field), type(pupils), used.name) == (gpu.type, np.ndarray, "CUDA")
    assert fractions[-1] == 1


@pytest.mark.parametrize("key", ["blank", "dark_frames", "starting_pupil"])
def test_fpm_takes_its_second_inputs_from_the_gpu(gpu, cases, key):
    frames, keywords = cases["fpm"].array, cases["fpm"].keywords
    empty = np.broadcast_to(frames.mean((1, 2), keepdims=True).round(), frames.shape)
    pupil = cases["fpm"].on_host(frames, returns="pupils", **keywords)[0]
    second = {"blank": empty.astype(int), "dark_frames": frames[:1] / 9, "starting_pupil": pupil}
    keywords = keywords | {key: second[key], "backend": "cuda"}
    result = device.fpm(gpu.put(frames), **on_gpu(gpu, keywords))
    np.testing.assert_array_equal(gpu.get(result), cases["fpm"].on_host(frames, **keywords))


@pytest.mark.parametrize("name", ["autofocus", "retrieve_phase"])
def test_a_point_sources_geometry_is_found_from_the_array_on_the_gpu(gpu, cases, name):
    y, x = np.mgrid[-30:30, -37:38]
    speck = 1 - 0.8 * np.exp(-(x**2 + y**2) / 2**2)
    field = itk.wave_propagation_image_filter(speck, distance=300, wavelength=0.5, pixel_size=2)
    hologram = abs(field) ** 2
    keywords = {"wavelength": 0.5, "pixel_size": 6, "source_distance": 1350, "backend": "cuda"}
    result = cases[name].on_device(gpu.put(hologram), **keywords)
    np.testing.assert_array_equal(gpu.get(result), cases[name].on_host(hologram, **keywords))


def test_cubes_take_a_variance_and_shifts_carry_nan(gpu, cases):
    cube = cases["subtract_continuum"].array.copy()
    cube[3, 9, 9] = np.nan
    weighted = {"wavelengths": np.linspace(1, 1.5, 13), "variance": np.arange(1, 14)[:, None, None]}
    for name, keywords in {
        "subtract_continuum": weighted,
        "spectral_deconvolve": weighted,
        "fourier_shift": {"shift": (0.3, 1, 0)},
    }.items():
        result = cases[name].on_device(gpu.put(cube), **on_gpu(gpu, keywords))
        expected = cases[name].on_host(cube, backend="cuda", **keywords)
        np.testing.assert_array_equal(gpu.get(result), expected)


def test_a_lazy_conjugate_is_honoured_and_a_gradient_refused(backend):
    gpu = Torch()
    result = device.fftshift(gpu.put(1j * ARRAY).conj())
    np.testing.assert_array_equal(gpu.get(result), np.fft.fftshift(-1j * ARRAY))
    with pytest.raises(TypeError, match=r"detach\(\)"):
        device.median(gpu.put(ARRAY).requires_grad_())
    assert device.median(gpu.put(ARRAY).bfloat16()).dtype == gpu.module.bfloat16
    with pytest.raises(TypeError, match="this Tensor is not"):
        device.median(gpu.put(ARRAY).cpu())


@pytest.mark.parametrize("dtype", ["bool", "int8", "int32", "uint32", "int64", "float16"])
@pytest.mark.parametrize("name", ["median", "nlmeans"])
def test_any_type_with_channels_equals_the_host(gpu, cases, dtype, name):
    scale = {"bool": 2, "int64": 2**62 if name == "median" else 99}.get(dtype, 99)
    array = np.floor(ARRAY[:60, :400].reshape(2, 30, 80, 5).astype(float) * scale).astype(dtype)
    keywords = {"channel_axis": -1, "backend": "cuda"}
    if name == "nlmeans":
        keywords |= {"mask": ARRAY[0, :80].round(), "sigma_map": np.arange(30)[:, None] + 1}
    result = cases[name].on_device(gpu.put(array), **on_gpu(gpu, keywords))
    np.testing.assert_array_equal(
        gpu.get(result), cases[name].on_host(array, **keywords), strict=True
    )


def test_strides_do_not_change_the_result(gpu):
    for cut in (lambda a: a.T, lambda a: a[:, ::2], lambda a: a[5]):
        result = device.median(cut(gpu.put(ARRAY)), shape="disc", radius=6, border="wrap")
        expected = itk.cuda_median_image_filter(cut(ARRAY), shape="disc", radius=6, border="wrap")
        np.testing.assert_array_equal(gpu.get(result), expected)


def test_wrong_arrays_are_refused(gpu):
    array = gpu.put(ARRAY)
    with pytest.raises(ValueError, match="on GPU 0 but the job is on GPU 1"):
        device.median(array, device_index=1)
    with pytest.raises(RuntimeError, match="image is empty"):
        device.median(array[:0])
    with pytest.raises(TypeError, match=r"itk_cudamicroscopy\.device takes"):
        itk.cuda_median_image_filter(array)

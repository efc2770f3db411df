from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(
    name="clip",
    ext_modules=[CUDAExtension("clip", ["clip.cu"])],
    cmdclass={"build_ext": BuildExtension},
)

# The parts for MPI are loaded only under a launcher, which brings its library, so the package depends on neither.
set(SHLIBDEPS_EXECUTABLE dpkg-shlibdeps -xlibopenmpi3 -xlibopenmpi40 -xlibmpich12)

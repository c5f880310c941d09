project('user', 'c', 'cpp', default_options: ['werror=true'])
executable('in_c', '../defect.c', dependencies: dependency('mpi', language: 'c'))
executable('in_cxx', configure_file(input: '../defect.c', output: 'defect.cpp', copy: true),
           cpp_args: '-DOMPI_SKIP_MPICXX', dependencies: dependency('mpi', language: 'cpp'))

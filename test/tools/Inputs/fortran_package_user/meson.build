project('user', 'fortran', default_options: ['buildtype=release'])
executable('app', '../section.F90', fortran_args: '-DBINDING=mpi',
           dependencies: dependency('mpi', language: 'fortran'))

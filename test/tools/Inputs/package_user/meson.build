project('user', 'c', default_options: ['werror=true'])
executable('app', '../defect.c', dependencies: dependency('reqsan'))

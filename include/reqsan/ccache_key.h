/* Not for programs to include. The wrappers add it when ccache runs them.
 *
 * ccache sees neither the plugin, nor the rule files, nor the variables that choose them. It does
 * hash the file names in the preprocessor's output, and this name holds a digest of all those.
 * There is no such file, so ccache asks the preprocessor each time and does not use its direct
 * mode. Its depend mode runs no preprocessor, but stands down for a file that mentions __TIME__. */
#line 1 __REQSAN_CCACHE_KEY__

# The title bar. Set the variable "title", then include this file.
rect 0 0 128 13 fill radius=2
text 3 3 {title} ink=off

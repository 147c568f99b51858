# An ordinary CUDA makefile. Build it with: make NVCC=kcc-nvcc
NVCC ?= nvcc
NVCCFLAGS = -O2 -arch=sm_80 -MMD -MP

areas: main.o total.o circle.o
	$(NVCC) -arch=sm_80 $^ -o $@

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@

%.o: %.cpp
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

-include $(wildcard *.d)

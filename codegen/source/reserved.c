/* The words that each target keeps for itself.
 *
 * A variable must avoid keywords, types, macros and whatever the emitted code calls. A function, a table or a
 * type must also avoid the rest of the target's library. The builtin table's spellings are added to these.
 */
#include "codegen/source/language.h"

/* Names that start with `kcc_` belong to the support code, and those with `__` to the vendors. */
static const char c_keywords[] =
    "asm auto bool break case char const continue default defined do double else enum extern false float "
    "for goto if inline int long main register restrict return short signed sizeof static struct switch "
    "true typedef typeof union unsigned void volatile while size_t ptrdiff_t intptr_t uintptr_t linux unix "
    "kcc_* __* _Align{as,of} _Atomic _Bool _Complex _Float* _Generic _Imaginary _LP64 _Noreturn _Pragma "
    "_Static_assert _Thread_local ";

static const char cpp_keywords[] =
    "alignas alignof and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return "
    "co_yield compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast explicit "
    "export friend mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected "
    "public reinterpret_cast requires static_assert static_cast template this thread_local throw try typeid "
    "typename using virtual wchar_t xor xor_eq ";

static const char c_macros[] =
    "NULL NAN INFINITY MAXFLOAT HUGE_VAL* {FLT,DBL,HALF}_{DIG,EPSILON,MANT_DIG,MAX,MIN,RADIX}* "
    "FP_{FAST_FMA,ILOGB,INFINITE,INT_,NAN,NORMAL,SUBNORMAL,ZERO}* "
    "M_{E,LOG2E,LOG10E,LN2,LN10,PI,PI_2,PI_4,1_PI,2_PI,2_SQRTPI,SQRT2,SQRT1_2}{,_F,_H,f,l} CHAR_BIT "
    "{,S,U}{CHAR,SHRT,INT,LONG,LLONG}_{MAX,MIN,WIDTH} assert offsetof ";

static const char vector_types[] =
    "{char,uchar,short,ushort,int,uint,long,ulong,half,float,double}{,2,3,4,8,16} bool{2,3,4,8,16} ";

/* ---- CUDA ---- */

static const char cuda_words[] =
    "threadIdx blockIdx blockDim gridDim warpSize longlong2 ulonglong2 fmin fminf fmax fmaxf fabs fabsf "
    "llabs sqrtf rsqrtf cbrtf fmaf floorf ceilf truncf roundf rintf copysignf fdimf fmodf remainderf "
    "nextafterf hypotf powf expf exp2f exp10f expm1f logf log2f log10f log1pf logbf ilogbf ldexpf sinf cosf "
    "tanf asinf acosf atanf atan2f sinhf coshf tanhf asinhf acoshf atanhf erff erfcf lgammaf tgammaf "
    "make_{char,uchar,short,ushort,int,uint,long,ulong,longlong,ulonglong,float,double}{1,2,3,4} ";

static const char cuda_library[] =
    "{cospi,sinpi,sincospi,cyl_bessel_i0,cyl_bessel_i1,erfcinv,erfcx,erfinv,fdivide,rcbrt,rhypot}{,f} "
    "{,r}norm{,3d,4d}{,f} normcdf{,inv}{,f} {u,ll,ull}{min,max} clock64 dim3 std atomic{Inc,Dec} "
    "{char,uchar,short,ushort,int,uint,long,ulong,float,double}1 "
    "{long,ulong,longlong,ulonglong,double}4_{16,32}a {,u}longlong{1,3,4} "
    "cuda{Device,Error,Event,Free,Func,Get,Graph,Host,Launch,Malloc,Mem,Set,Stream,Success}* "
    "CU{stream,event,uuid,graph,kern,func,mem,external}* libraryPropertyType {MAJOR,MINOR}_VERSION "
    "PATCH_LEVEL ";

/* nvcc includes much of the host's C library ahead of every file. */
static const char host_macros[] =
    "BUFSIZ BYTE_ORDER {BIG,LITTLE,PDP}_ENDIAN CLOCKS_PER_SEC CLOCK_{BOOTTIME,MONOTONIC,REALTIME,TAI}* EOF "
    "EXIT_{FAILURE,SUCCESS} FD_{CLR,ISSET,SET,SETSIZE,ZERO} "
    "{BOOL,FILENAME,FOPEN,IOV,LINE,NAME,PATH,RAND,SSIZE,TMP}_MAX {LONG,WORD}_BIT MAX_{CANON,INPUT} "
    "{ADJ,MOD}_{FREQUENCY,MICRO,NANO,OFFSET,STATUS} NFDBITS NZERO PIPE_BUF SEEK_{CUR,DATA,END,HOLE,SET} "
    "SNAN{,F,L} TIME_UTC W{CONTINUED,EXITED,NOHANG,NOWAIT,STOPPED,UNTRACED} math_errhandling "
    "std{in,out,err} _GLIBCXX* _POSIX* ";

static const char host_maths[] =
    "{acos,acosh,asin,asinh,atan,atan2,atanh,canonicalize,cbrt,ceil}{,f,l,f32,f32x,f64,f64x,f128} "
    "{copysign,cos,cosh,erf,erfc,exp,exp10,exp2,expm1,fabs,fdim,floor,fma}{,f,l,f32,f32x,f64,f64x,f128} "
    "{fmax,fmin,fmod,frexp,getpayload,hypot,ilogb,j0,j1,jn,ldexp,lgamma}{,f,l,f32,f32x,f64,f64x,f128} "
    "{llogb,llrint,llround,log,log10,log1p,log2,logb,lrint,lround,modf,nan}{,f,l,f32,f32x,f64,f64x,f128} "
    "{nearbyint,nextafter,nextdown,nexttoward,nextup,pow,remainder,remquo}{,f,l,f32,f32x,f64,f64x,f128} "
    "{rint,round,roundeven,scalb,scalbln,scalbn,setpayload,setpayloadsig}{,f,l,f32,f32x,f64,f64x,f128} "
    "{significand,sin,sincos,sinh,sqrt,tan,tanh,tgamma,trunc,y0,y1,yn,drem}{,f,l,f32,f32x,f64,f64x,f128} "
    "{finite,gamma,isinf,isnan}{,f,l,f32,f32x,f64,f64x,f128} "
    "{fmax,fmin}{mag,imum,imum_mag,imum_num,imum_mag_num}{,f,l,f32,f32x,f64,f64x,f128} "
    "{fromfp,fromfpx,ufromfp,ufromfpx,totalorder,totalordermag}{,f,l,f32,f32x,f64,f64x,f128} "
    "{f,d,f32,f32x,f64}{add,sub,mul,div,fma,sqrt}{,l,f32x,f64,f64x} lgamma{,f,l,f32,f32x,f64,f64x,f128}_r ";

static const char host_library[] =
    "FILE a64l l64a abort aligned_alloc alloca arc4random* {asc,c,gm,local}time{,_r} atexit ato{f,i,l,ll} "
    "bcmp bcopy bsearch bzero calloc clear{env,err} clock clock_{adj,get,set}time "
    "clock_{getcpuclockid,getres,nanosleep} ctermid cuserid daylight difftime {,l,ll}div{,_t} "
    "{d,e,j,l,m,n,s}rand48{,_r} dysize {,q}{e,f,g}cvt{,_r} {,quick_,on_}exit explicit_bzero fd_mask fd_set "
    "ffs{,l,ll} "
    "f{close,closeall,dopen,eof,error,flush,getc,getpos,gets,ileno,lockfile,memopen}{,64,_unlocked} "
    "f{open,putc,puts,read,reopen,seek,seeko,setpos,tell,tello,unlockfile,write}{,64,_unlocked} free "
    "{get,put}{c,char,env,w}{,_unlocked} get{date,delim,line,loadavg,pt,subopt} grantpt "
    "{init,set}state{,_r} "
    "is{alnum,alpha,ascii,blank,cntrl,digit,graph,lower,print,punct,space,upper,xdigit}{,_l} issubnormal "
    "labs {lcong,seed}48{,_r} malloc mb{len,stowcs,towc} mem{ccpy,chr,cmp,cpy,frob,mem,move,pcpy,set} "
    "mk{d,s,os,}temp* mktime nanosleep p{close,error,open,select} posix_{memalign,openpt} pthread_* puts "
    "qsort{,_r} {,s}rand{,om}{,_r} real{loc,locarray,path} remove rename{,at,at2} rewind rpmatch select "
    "set{buf,buffer,env,linebuf,vbuf} signgam {,v}{,as,d,f,s,sn}printf {,v}{,f,s}scanf stp{,n}cpy "
    "str{,n}{casecmp,cat,cmp,cpy,dup,len}{,_l} "
    "str{coll,cspn,error,fry,ftime,ptime,sep,signal,spn,tok,verscmp,xfrm}{,_l,_r} "
    "str{to,from}{d,f,f32,f32x,f64,f64x,l,ld,ll,q,ul,ull,uq}{,_l} system tempnam "
    "time{,gm,local,spec,val,x,zone} timer_{create,delete,getoverrun,gettime,settime} timespec_get{,res} tm "
    "tmp{file,nam} to{ascii,lower,upper}{,_l} tz{name,set} u_{char,short,int,long} ungetc unlockpt unsetenv "
    "va_list valloc wcstombs wctomb {,u_}int{8,16,32,64}_t "
    "{blkcnt,blksize,caddr,clock,clockid,daddr,dev,double,float,fpos,fsid,gid,id,ino,key}_t "
    "{locale,loff,max_align,mode,nlink,nullptr,off,pid,quad,register,sigset,ssize,time,timer,uid}_t "
    "{blkcnt,fpos,ino,off}64_t fs{blk,fil}cnt{,64}_t {comparison_fn,suseconds,useconds,u_quad}_t "
    "cookie_{close,io,read,seek,write}_function* assert_perror {be,le}{16,32,64}toh hto{be,le}{16,32,64} "
    "canonicalize_file_name clearerr_unlocked fopencookie ftrylockfile getdate_{err,r} isctype "
    "obstack_{,v}printf open_memstream ptsname{,_r} secure_getenv sig{abbrev,descr}_np str{,n}dupa "
    "strerror{desc,name}_np tmpfile64 tmpnam_r ";

const ReservedWords cuda_reserved = {
    (const char *const[]){c_keywords, cpp_keywords, c_macros, vector_types, cuda_words, host_macros, NULL},
    (const char *const[]){cuda_library, host_maths, host_library, NULL}};

/* ---- OpenCL ---- */

static const char opencl_qualifiers[] =
    "global local constant private generic kernel read_only write_only read_write pipe vec_step "
    "addrspace_cast image{1,2,3}d{,_array,_buffer}{,_depth,_msaa,_msaa_depth}_t "
    "{event,clk_event,queue,ndrange,reserve_id,sampler}_t ";

static const char opencl_words[] =
    "uniform quad complex imaginary kernel_exec CLK_* CL_* cl_{khr,amd,nv,intel,arm,ext,clang,pocl}_* "
    "cl_mem_fence_flags POCL_* {LLVM,CLANG}_{MAJOR,OLDER_THAN_,1}* ATOMIC_{FLAG,VAR}_INIT "
    "get_{local_id,group_id,local_size,num_groups,global_id} barrier mem_fence fmin fmax fabs vload_half "
    "vstore_half_rte atom_{add,sub,xchg,inc,dec,cmpxchg,min,max,and,or,xor} "
    "convert_{char,uchar,short,ushort,int,uint,long,ulong,half,float,double}{,2,3,4,8,16} "
    "as_{char,uchar,short,ushort,int,uint,long,ulong,half,float,double}{,2,3,4,8,16} ";

static const char opencl_library[] =
    "abs_diff {,a}{cos,sin,tan}pi atan2pi {add,sub,mad}_sat all any async_work_group_{,strided_}copy "
    "atomic_{inc,dec,init,int,uint,long,ulong,half,float,double,size_t,work_item_fence} "
    "atomic_{load,store,exchange,flag,flag_clear,flag_test_and_set}{,_explicit} "
    "atomic_{fetch,compare_exchange}_* bitselect clamp "
    "convert_{char,uchar,short,ushort,int,uint,long,ulong,half,float,double}{,2,3,4,8,16}_{sat,rt}* cross "
    "ctz degrees dot {,fast_}{distance,length,normalize} fract frexp "
    "get_{global_size,global_offset,global_linear_id,local_linear_id,work_dim,enqueued_local_size} "
    "get_{image,sub_group,pipe,kernel}_* get_{num_sub_groups,max_sub_group_size,fence,default_queue} "
    "{,r}hadd {half,native}_{cos,divide,exp,exp2,exp10,log,log2,log10,powr,recip,rsqrt,sin,sqrt,tan} "
    "is{equal,notequal,greater,greaterequal,less,lessequal,lessgreater,normal,ordered,unordered} lgamma_r "
    "mad mad24 mad_hi {max,min}mag memory_{order,scope}* mix modf mul24 nan pown powr prefetch radians "
    "{read,write}_{imagef,imagei,imageui,imageh,mem_fence,pipe} remquo rootn rotate select shuffle shuffle2 "
    "sign sincos smoothstep step {sub,work}_group_{all,any,barrier,broadcast,reduce_,scan_}* "
    "to_{global,local,private} upsample v{load,store}{2,3,4,8,16} v{load,store}{,a}_half* wait_group_events "
    "enqueue_{kernel,marker} mem{cpy,move,set} dev_{image,sampler}_t "
    "get_enqueued_num_sub_groups intel_sub_group_* "
    "sub_group_{ballot,shuffle,elect,non_uniform_,clustered_}* ";

const ReservedWords opencl_reserved = {
    (const char *const[]){c_keywords, c_macros, vector_types, opencl_qualifiers, opencl_words, NULL},
    (const char *const[]){opencl_library, NULL}};

/* ---- Metal ---- */

static const char metal_words[] =
    "vertex fragment device thread threadgroup threadgroup_{barrier,imageblock} ray_data object_data metal "
    "precise fast mem_flags memory_order* thread_scope* as_type atomic_{int,uint,float,thread_fence} "
    "atomic_{load,store,exchange}_explicit atomic_{fetch,compare_exchange}_* "
    "simd_{shuffle,shuffle_up,shuffle_down,shuffle_xor,ballot,vote,sum,min,max,or,xor} simdgroup_barrier "
    "fmin fmax "
    "fabs METAL_* MAXHALF ";

static const char metal_library[] =
    "absdiff access {add,sub,mad}sat address all any array array_ref atomic atomic_{bool,ulong} "
    "bfloat{,2,3,4} bias clamp component compute coord {cos,sin,tan}pi cross ctz depth{2d,cube}* "
    "determinant {distance,length}{,_squared} divide dot {extract,insert,reverse}_bits faceforward filter "
    "{,f}{max,median,min}3 fract frexp gradient{2d,3d,cube} {,r}hadd {,u}int{8,16,32,64}_t "
    "is{normal,ordered,unordered} level mad24 madhi matrix mesh mix modf mul24 nextafter normalize "
    "numeric_limits pack_{float,half}_to_* unpack_{unorm,snorm}* "
    "packed_{char,uchar,short,ushort,int,uint,long,ulong,half,float,double}{2,3,4} powr raytracing reflect "
    "refract rotate sampler saturate select sign "
    "{simd,quad}_{all,and,any,broadcast,or,prefix_exclusive_sum,prefix_inclusive_sum,product,xor} "
    "simdgroup_{matrix,load,store,multiply}* sincos smoothstep step tensor texture{1d,2d,3d,cube,_buffer}* "
    "uniform vec {float,half}{2,3,4}x{2,3,4} ";

/* OpenCL's qualifiers are avoided too, so that Clang can check the output where there is no Metal. */
const ReservedWords metal_reserved = {(const char *const[]){c_keywords, cpp_keywords, c_macros, vector_types,
                                                            opencl_qualifiers, metal_words, NULL},
                                      (const char *const[]){metal_library, NULL}};

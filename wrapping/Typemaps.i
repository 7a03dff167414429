// SPDX-License-Identifier: Apache-2.0
// Conversions for the arguments and results of every wrapped class.

%{
static PyObject * EnumMember(const char * type, PyObject * nameOrNumber)
{
  PyObject * enums = PyImport_ImportModule("itk_cudamicroscopy._enums");
  PyObject * member = enums ? PyObject_CallMethod(enums, "member", "sO", type, nameOrNumber) : nullptr;
  Py_XDECREF(enums);
  return member;
}
%}

%typemap(in) enum SWIGTYPE {
  swig::SwigVar_PyObject member = EnumMember("$1_ltype", $input);
  if (!member) SWIG_fail;
  $1 = static_cast<$1_ltype>(PyLong_AsLong(member));
}

%typemap(out) enum SWIGTYPE {
  swig::SwigVar_PyObject number = PyLong_FromLong(static_cast<long>($1));
  $result = EnumMember("$1_ltype", number);
  if (!$result) SWIG_fail;
}

// A list of points is a sequence of (x, y) pairs.
%typemap(in) const std::vector< itkPointD2 > & (std::vector< itkPointD2 > points) {
  const Py_ssize_t count = PySequence_Size($input);
  points.resize(std::max<Py_ssize_t>(count, 0));
  bool valid = count >= 0;
  for (Py_ssize_t i = 0; valid && i < count; ++i) {
    swig::SwigVar_PyObject pair = PySequence_GetItem($input, i);
    valid = pair && PyArg_Parse(pair, "(dd)", &points[i][0], &points[i][1]);
  }
  if (!valid) SWIG_exception_fail(SWIG_TypeError, "$name takes a sequence of (x, y) pairs, or an array of shape (N, 2).");
  $1 = &points;
}

%typemap(freearg) const std::vector< itkPointD2 > & ""

%typemap(out) std::vector< itkPointD2 > {
  const std::vector< itkPointD2 > & points = $1;
  $result = PyTuple_New(points.size());
  if (!$result) SWIG_fail;
  for (std::size_t i = 0; i < points.size(); ++i) PyTuple_SetItem($result, i, Py_BuildValue("dd", points[i][0], points[i][1]));
}

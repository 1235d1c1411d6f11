@echo off
rem Makes .venv and installs what is missing. The other scripts call it; it is quick when all is there.
rem Usage: scripts\setup.cmd [dev]
setlocal
set "install=%~dp0install.py"
set "extra=%~1"
set "found="
if defined PYTHON goto named
for %%c in ("python" "py -3" "py -3.15" "py -3.14" "py -3.13" "py -3.12" "py -3.11") do call :try %%~c
goto chosen
:named
call :try "%PYTHON:"=%"

:chosen
if not defined found goto missing
%found% "%install%" %extra%
exit /b %errorlevel%

:missing
echo planetcraft needs Python 3.11 to 3.15, for 64-bit x86. Install it, or set PYTHON to its path.>&2
exit /b 1

:try
if defined found exit /b 0
call %* "%install%" --check >nul 2>nul
if "%errorlevel%"=="0" set found=%*
exit /b 0
